//! Scanning for only some matchers.

use hookgate_detect::{DetectorId, MatcherId, Origin, ScannerBuilder};

#[test]
fn a_selection_finds_what_a_scanner_of_only_its_matchers_would() {
    let mut rng = fastrand::Rng::with_seed(3);
    let all: Vec<_> = DetectorId::all().collect();
    let mut builder = ScannerBuilder::default();
    let matchers: Vec<_> = all.iter().map(|id| builder.detector(*id)).collect();
    builder.pattern(r"\d+").unwrap();
    builder.start_section();
    builder.terms(&["tax".to_owned()]).unwrap();
    let scanner = builder.build();

    let mut with_findings = 0;
    for (index, detector) in all.iter().enumerate() {
        let (own, other) = (detector.sample(&mut rng), rng.choice(&all).unwrap().sample(&mut rng));
        let text = format!("{}\n\ntax id: {}, {}, {}\n\n{}", own.text, other.value, own.value, other.value, other.text);
        let mut alone = ScannerBuilder::default();
        alone.detector(*detector);
        let mut expected = Vec::new();
        alone.build().scan(&text, None, &mut |finding| expected.push(finding.span)).unwrap();
        with_findings += usize::from(!expected.is_empty());

        let others: Vec<MatcherId> = matchers.iter().copied().filter(|other| *other != matchers[index]).collect();
        for beside in [&others[..], &[]] {
            let (selection, mut found) = (scanner.select(&[matchers[index]], beside), Vec::new());
            scanner
                .scan_for(&selection, &text, &Origin::default, None, &mut |finding| {
                    found.push((finding.matcher, finding.span))
                })
                .unwrap();
            found.retain(|(matcher, _)| !beside.contains(matcher));
            assert_eq!(found.into_iter().map(|(_, span)| span).collect::<Vec<_>>(), expected, "{}", detector.name());
        }
    }
    assert!(with_findings > all.len() / 2, "only {with_findings} texts had findings");
}
