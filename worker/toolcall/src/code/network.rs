//! What a program sends, and to whom.

use super::calls::Program;
use super::tokens::{MAX_ARGUMENT_TOKENS, Token, field, until};
use crate::shell::LOCAL_DATA;
use crate::{Recipient, Risk, host, listed};

/// Libraries whose `post` is surely an HTTP request. On anything else it is one only if it is given a URL.
const CLIENTS: &str = "requests httpx axios got ky superagent urllib3 aiohttp http https HTTParty RestClient Faraday";
const BODIES: [&str; 10] = ["data", "json", "body", "files", "content", "params", "form", "auth", "cookies", "fields"];
/// Names that read files or the environment.
const LOCAL_SOURCES: &str = "open read read_text read_bytes readFile readFileSync createReadStream file_get_contents \
    environ getenv env files";

/// What a program's text shows anywhere, where a single call does not.
pub(super) struct Traits {
    /// PHP sets a request's body apart from its URL.
    posts: bool,
    builds_requests: bool,
    mails: bool,
    uploads: bool,
    has_sockets: bool,
    writes_to_connections: bool,
}

impl Traits {
    pub(super) fn of(source: &str) -> Self {
        let has = |pieces: &str| pieces.split(' ').any(|piece| source.contains(piece));
        Self {
            posts: has("CURLOPT_POST stream_context_create"),
            builds_requests: has("Request("),
            mails: has("smtp mailer"),
            uploads: has("upload"),
            has_sockets: has("socket net. 'net' \"net\" paramiko"),
            writes_to_connections: has(
                "POST PUT .send( .sendall( .write( .end( .puts fwrite .stor .put( .post( .patch(",
            ),
        }
    }
}

/// The arguments of a call, one by one.
fn split<'a>(mut arguments: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let mut all = Vec::new();
    while !arguments.is_empty() {
        let argument = until(arguments, |mark| mark == ',');
        all.push(argument);
        arguments = arguments.get(argument.len() + 1..).unwrap_or_default();
    }
    all
}

fn is_writing_method(token: &Token<'_>) -> bool {
    matches!(token, Token::Text(method) if listed("post put patch", method))
}

impl Program<'_> {
    /// Whether an expression holds the content of files or of the environment.
    pub(super) fn is_local(&self, tokens: &[Token<'_>]) -> bool {
        tokens.iter().any(|token| match token {
            Token::Name(name) => listed(LOCAL_SOURCES, name) || self.local_variables.contains(name),
            Token::Text(template) => {
                let mut placeholders = template.split('{').skip(1).filter_map(|rest| rest.split('}').next());
                placeholders.any(|name| self.local_variables.contains(name))
            }
            _ => false,
        })
    }

    /// Follows the call if it uses the network.
    pub(super) fn network(&mut self, before: &[Token<'_>], name: &str, arguments: &[Token<'_>]) {
        let step = self.step;
        let receiver = match before {
            [.., Token::Name(receiver), Token::Mark('.')] | [.., Token::Name(receiver), Token::Mark(':'), _] => {
                receiver
            }
            _ => "",
        };
        let nth = |index: usize| split(arguments).get(index).copied().unwrap_or_default();
        match name {
            "post" | "put" | "patch" | "post_form" | "Post" | "Put" | "sendBeacon" | "WebSocket" => {
                self.http(arguments, listed(CLIENTS, receiver), true);
            }
            "get" | "head" | "delete" | "request" | "stream" | "Request" | "file_get_contents" | "URI" | "goto" => {
                self.http(arguments, listed("requests httpx axios", receiver), false);
            }
            "fetch" | "axios" | "got" | "urlretrieve" | "curl_init" | "WebFetch" => {
                self.http(arguments, receiver.is_empty(), false);
            }
            "urlopen" => {
                let has_data = !nth(1).is_empty() && !nth(1).contains(&Token::Mark('='));
                self.http(arguments, has_data, has_data);
                // Its argument may be a `Request`, which has shown the URL.
                if !self.traits.builds_requests && self.url(arguments).is_none() {
                    self.shell.read_outside_content();
                }
            }
            "HTTPConnection" | "HTTPSConnection" | "create_connection" | "createConnection" | "connect"
            | "TCPSocket" | "fsockopen" | "FTP" | "FTP_TLS" => self.connection(name, arguments),
            // The requests of such a client show only a path.
            "Client" | "AsyncClient" | "ClientSession" | "create" | "extend" => {
                if let Some(base) = ["base_url", "baseURL", "prefixUrl"].iter().find_map(|key| field(arguments, key)) {
                    let base = self.evaluate(base);
                    self.shell.request(step, &base, self.traits.writes_to_connections);
                }
            }
            "sendmail" => self.mail(&[nth(1)]),
            "send_message" | "sendMail" if self.traits.mails => {
                let lists = ["to", "cc", "bcc", "to_addrs"].iter().filter_map(|key| field(arguments, key));
                self.mail(&lists.collect::<Vec<_>>());
            }
            "upload_file" | "upload_fileobj" | "put_object" | "putObject" | "PutObjectCommand" => {
                let bucket = self.evaluate(field(arguments, "Bucket").unwrap_or_else(|| nth(1)));
                self.shell.send(step, Recipient::bucket("s3", &bucket));
                self.shell.flag_if(name.starts_with("upload") || self.is_local(arguments), step, Risk::Upload);
            }
            "bucket" | "get_bucket" if self.traits.uploads => {
                let bucket = self.evaluate(nth(0));
                self.shell.send(step, Recipient::bucket("gs", &bucket));
            }
            "WebSearch" | "IMAP4" | "IMAP4_SSL" | "POP3" | "POP3_SSL" => self.shell.read_outside_content(),
            _ => {}
        }
    }

    /// The URL among a call's first arguments, with `${…}` for each part that the program works out.
    fn url(&self, arguments: &[Token<'_>]) -> Option<String> {
        let candidates = field(arguments, "url").into_iter().chain(split(arguments).into_iter().take(2));
        let mut urls = candidates.filter_map(|tokens| {
            let text = self.evaluate(tokens);
            let url = host::url_in(&text)?.replace("${", "{").replace("#{", "{").replace('{', "${");
            let has_placeholders = url.contains("%s") && tokens.contains(&Token::Mark('%'));
            Some(if self.is_local(tokens) || has_placeholders { format!("{url}/{LOCAL_DATA}") } else { url })
        });
        urls.next().or_else(|| {
            let server = self.evaluate(field(arguments, "hostname").or_else(|| field(arguments, "host"))?);
            let path = field(arguments, "path").map(|path| self.evaluate(path)).unwrap_or_default();
            Some(format!("https://{server}/{path}"))
        })
    }

    /// `is_client` says that this is a request even if no URL can be seen.
    fn http(&mut self, arguments: &[Token<'_>], is_client: bool, posts: bool) {
        let url = self.url(arguments);
        if url.is_none() && (!is_client || matches!(arguments, [Token::Text(path), ..] if path.starts_with('/'))) {
            return;
        }
        let rest = arguments.get(until(arguments, |mark| mark == ',').len()..).unwrap_or_default();
        let has_body = posts
            || arguments.iter().any(is_writing_method)
            || BODIES.iter().any(|key| field(arguments, key).is_some())
            || self.is_local(rest)
            || self.traits.posts
            // The body may be among the arguments that were not read.
            || arguments.len() == MAX_ARGUMENT_TOKENS;
        let url = url.unwrap_or_else(|| crate::shell::UNKNOWN.to_owned());
        self.shell.request(self.step, &url, has_body);
        // A token in a header is how one signs in.
        let bodies =
            split(arguments).into_iter().skip(1).filter(|argument| !argument.contains(&Token::Name("headers")));
        let mut bodies = bodies.chain(field(arguments, "body"));
        let uploads = has_body && Recipient::at(&url).is_some() && bodies.any(|body| self.is_local(body));
        self.shell.flag_if(uploads, self.step, Risk::Upload);
    }

    /// A connection is a send if the program writes to one anywhere.
    fn connection(&mut self, name: &str, arguments: &[Token<'_>]) {
        if !self.traits.writes_to_connections || name == "connect" && !self.traits.has_sockets {
            return;
        }
        let arguments = arguments.strip_prefix(&[Token::Mark('(')]).unwrap_or(arguments);
        let is_port = |tokens: &&[Token<'_>]| matches!(tokens, [Token::Name(name)] if name.parse::<u16>().is_ok());
        let server = field(arguments, "host").or_else(|| split(arguments).into_iter().find(|tokens| !is_port(tokens)));
        if let Some(server) = server.map(|server| self.evaluate(server)).filter(|server| !server.ends_with(".db")) {
            self.shell.send_to(self.step, &server);
        }
    }

    /// With no list of recipients, they are in the message's headers.
    fn mail(&mut self, lists: &[&[Token<'_>]]) {
        let items = lists.iter().flat_map(|list| list.split(|token| *token == Token::Mark(',')));
        let mut texts: Vec<String> = items.filter(|item| !item.is_empty()).map(|item| self.evaluate(item)).collect();
        if lists.is_empty() {
            texts = std::mem::take(&mut self.addressed);
        }
        self.shell.send_to_all(self.step, texts.iter().flat_map(|text| Recipient::mailboxes(text)));
    }
}
