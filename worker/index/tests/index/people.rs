//! Made-up customers in four languages, and the ways in which their rows get into a prompt.

use fastrand::Rng;

pub(crate) const COLUMNS: [&str; 4] = ["name", "email", "account", "city"];
pub(crate) const FORMS: [&str; 6] = ["CSV", "JSON", "escaped JSON", "SQL", "table", "sentence"];

pub(crate) struct Language {
    pub(crate) name: &'static str,
    given: &'static str,
    /// Surnames are made of two or three of these, so that some are frequent and most are not.
    syllables: &'static str,
    cities: &'static str,
    sentence: &'static str,
}

pub(crate) const LANGUAGES: [Language; 4] = [
    Language {
        name: "English",
        given: "James Mary John Linda Will Mark Grace Oliver Emma Noah Ava Harry May Jack Rose Tom",
        syllables: "ash ford ley ton brook field wood har ring well man son black stone ham by gate mor",
        cities: "London,Leeds,New York,Reading,Bath,Boston,Austin,Dublin,San Jose,Perth,Denver,York",
        sentence: "Could you write to {0} about the complaint from last week? Our file says {1}, I think.",
    },
    Language {
        name: "Portuguese",
        given: "João Ana José Maria Antônio Inês Luís Conceição Sebastião Lúcia André Vitória",
        syllables: "gon çal ves sil va ara újo ma ga lhães pe rei ra li mões bran dão tos",
        cities: "São Paulo,Lisboa,Porto,Belém,Goiânia,Maceió,Braga,Évora,Rio de Janeiro,Santos,Natal,Faro",
        sentence: "Por favor, escreva para {0} sobre a reclamação de ontem; no cadastro consta {1}.",
    },
    Language {
        name: "Turkish",
        given: "Işıl İbrahim Ayşe Çağrı Gül Ömer Şule Yiğit İpek Barış Özge Ümit",
        syllables: "yıl maz öz türk şa hin çe lik ay dın er do ğan kı lıç gü neş oğlu",
        cities: "İstanbul,İzmir,Ankara,Muğla,Çorum,Uşak,Iğdır,Bursa,Eskişehir,Ağrı,Konya,Niğde",
        sentence: "Lütfen {0}'ın dünkü şikâyetine yanıt yaz, kayıtlarda {1} görünüyor.",
    },
    Language {
        name: "Japanese",
        given: "太郎 花子 健一 さくら 大輔 美咲 翔太 陽子 ゆうき 直樹 愛子 結衣",
        syllables: "山 田 佐 藤 中 村 小 林 高 橋 井 上 松 本 川 野 木 原",
        cities: "東京,大阪,横浜,名古屋,札幌,福岡,神戸,京都,仙台,さいたま,広島,千葉",
        sentence: "昨日の苦情について{0}様に連絡してください。記録には{1}とあります。",
    },
];

fn pick(rng: &mut Rng, list: &'static str, separator: char) -> &'static str {
    list.split(separator).nth(rng.usize(..list.split(separator).count())).unwrap_or_default()
}

impl Language {
    /// Each number is another person. Names and cities repeat by chance.
    pub(crate) fn person(&self, number: u64) -> [String; 4] {
        let rng = &mut Rng::with_seed(number);
        let surname: String = (0..rng.u8(2..=3)).map(|_| pick(rng, self.syllables, ' ')).collect();
        let given = pick(rng, self.given, ' ');
        let name = if self.name == "Japanese" { format!("{surname} {given}") } else { format!("{given} {surname}") };
        let email = format!("{}.{number:x}@mail.example", pick(rng, LANGUAGES[0].given, ' ').to_lowercase());
        let account = format!("{}-{:04}-{:04}", rng.u16(1000..10_000), rng.u16(..10_000), rng.u16(..10_000));
        [name, email, account, pick(rng, self.cities, ',').into()]
    }

    /// A cell as someone else might write it: in capitals, in another order or in another grouping.
    pub(crate) fn respell(&self, column: usize, cell: &str, rng: &mut Rng) -> String {
        match (COLUMNS[column], rng.u8(..4)) {
            (_, 0) => cell.to_uppercase(),
            ("name", 1) => cell.rsplit(' ').collect::<Vec<_>>().join(", "),
            ("name", 2) if self.name == "Japanese" => cell.replace(' ', ""),
            ("account", 1) => cell.replace('-', ""),
            ("account", 2) => cell.replace('-', " "),
            _ => cell.into(),
        }
    }

    /// One row of a text in one of the [`FORMS`].
    pub(crate) fn write(&self, form: &str, cells: &[String]) -> String {
        let each = |write: &dyn Fn((usize, &String)) -> String, separator| {
            cells.iter().enumerate().map(write).collect::<Vec<_>>().join(separator)
        };
        let escape = |unit: u16| if unit < 128 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
        match form {
            "CSV" => each(&|(_, cell)| format!("\"{cell}\""), ",") + "\n",
            "JSON" => format!("  {{\n{}\n  }},\n", each(&|(at, cell)| format!("    \"field{at}\": \"{cell}\""), ",\n")),
            "escaped JSON" => {
                let field = |(at, cell): (usize, &String)| {
                    format!("\"field{at}\":\"{}\"", cell.encode_utf16().map(escape).collect::<String>())
                };
                format!("{{{}}},", each(&field, ","))
            }
            "SQL" => {
                format!("INSERT INTO customers VALUES ({}, NULL);\n", each(&|(_, cell)| format!("'{cell}'"), ", "))
            }
            "table" => format!("| {} |\n", each(&|(_, cell)| format!("{cell:30}"), " | ")),
            _ => self.sentence.replace("{0}", &cells[0]).replace("{1}", &cells[1..].join(", ")) + " ",
        }
    }
}
