//! Options and operands, as most programs read them. Lists of options are written `"-f --force"`.

#[derive(Default)]
pub(super) struct Args<'a> {
    pub(super) options: Vec<Opt<'a>>,
    pub(super) operands: Vec<&'a str>,
    /// How many operands came before `--`, if there was one.
    pub(super) before_dashes: Option<usize>,
}

pub(super) struct Opt<'a> {
    /// Without dashes.
    name: &'a str,
    is_long: bool,
    pub(super) value: Option<&'a str>,
}

impl Opt<'_> {
    pub(super) fn is(&self, list: &str) -> bool {
        self.fits(list, |long| long == self.name)
    }

    fn fits(&self, list: &str, long_fits: impl Fn(&str) -> bool) -> bool {
        list.split_ascii_whitespace().any(|entry| match entry.strip_prefix("--") {
            Some(long) => self.is_long && long_fits(long),
            None => !self.is_long && &entry[1..] == self.name,
        })
    }
}

impl<'a> Args<'a> {
    /// Reads options anywhere among the operands. Those in `valued` take a value.
    pub(super) fn parse(words: &'a [String], valued: &str) -> Self {
        let (mut args, mut rest) = (Self::default(), words);
        loop {
            rest = args.read_options(rest, valued);
            if args.before_dashes.is_some() {
                args.operands.extend(rest.iter().map(String::as_str));
                return args;
            }
            let Some((operand, after)) = rest.split_first() else { return args };
            args.operands.push(operand);
            rest = after;
        }
    }

    /// Reads the options before the first operand, and returns the rest untouched.
    pub(super) fn leading(words: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut args = Self::default();
        let rest = args.read_options(words, valued);
        (args, rest)
    }

    /// Adds the options at the start of `words`, and returns the rest.
    pub(super) fn read_options(&mut self, words: &'a [String], valued: &str) -> &'a [String] {
        let mut words = words.iter();
        while let Some(word) = words.as_slice().first().filter(|word| word.starts_with('-') && word.len() > 1) {
            words.next();
            if word == "--" {
                self.before_dashes = Some(self.operands.len());
                break;
            } else if let Some(long) = word.strip_prefix("--") {
                let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
                let mut option = Opt { name, is_long: true, value };
                if value.is_none() && option.is(valued) {
                    option.value = words.next().map(String::as_str);
                }
                self.options.push(option);
                continue;
            }
            // No program has this many letters to combine.
            for (at, letter) in word.char_indices().skip(1).take(32) {
                let (name, attached) = word[at..].split_at(letter.len_utf8());
                let mut option = Opt { name, is_long: false, value: attached.strip_prefix('=') };
                if option.value.is_none() && option.is(valued) {
                    option.value = if attached.is_empty() { words.next().map(String::as_str) } else { Some(attached) };
                }
                let took_the_rest = option.value.is_some();
                self.options.push(option);
                if took_the_rest {
                    break;
                }
            }
        }
        words.as_slice()
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.options.iter().any(|option| option.is(list))
    }

    /// Like `has`, for programs that accept the start of a long option: `--har` for `--hard`.
    pub(super) fn has_abbreviated(&self, list: &str) -> bool {
        self.options.iter().any(|option| option.fits(list, |long| long.starts_with(option.name)))
    }

    /// Like `has_abbreviated`, where a later `--no-…` takes the option back.
    pub(super) fn has_in_the_end(&self, list: &str) -> bool {
        let last = self.options.iter().rfind(|option| {
            let name = option.name.strip_prefix("no-").unwrap_or(option.name);
            option.fits(list, |long| long.starts_with(name))
        });
        last.is_some_and(|option| !option.name.starts_with("no-"))
    }

    pub(super) fn values(&self, list: &str) -> impl Iterator<Item = &'a str> {
        self.options.iter().filter(move |option| option.is(list)).filter_map(|option| option.value)
    }

    pub(super) fn value(&self, list: &str) -> Option<&'a str> {
        self.values(list).last()
    }

    /// The operand at `index`, or nothing.
    pub(super) fn operand(&self, index: usize) -> &'a str {
        self.operands.get(index).copied().unwrap_or_default()
    }
}

/// Whether the arguments ask only for help or a rehearsal. A bare `help` further on is some resource's name.
pub(super) fn only_pretends(args: &[String]) -> bool {
    const PRETENDING: &str = "--help -help --dry-run -dry-run --dryrun --dry-run=client --dry-run=server \
        --dry-run=true --what-if -whatif --pretend --generate-cli-skeleton";
    args.iter().any(|word| word.starts_with('-') && crate::listed(PRETENDING, word))
        || args.first().is_some_and(|first| first == "help" || first == "--version")
        || args.last().is_some_and(|last| last == "-h")
}
