//! Mail programs.

use crate::programs::run::Run;
use crate::shell::Shell;
use crate::{Recipient, listed};

/// Options whose value is the sender, the text or a file. Any other word with an address in it is taken for a recipient.
const NOT_RECIPIENTS: &str = "-s -r -f -F -m -u -i -xu -xp --subject --from --from-email-address --body --text --html \
    --message --content --attach --attach-body --auth-user --auth-password --reply-to --user -from -subject -body \
    -attachments -credential -smtpserver";

pub(super) fn note(shell: &mut Shell, run: Run<'_>) {
    let mut recipients = addressees(run.args);
    let reads_mail = listed("mail mailx s-nail mutt neomutt himalaya", run.name)
        && recipients.is_empty()
        && !run.mentions("-s -t send reply forward");
    if reads_mail {
        return shell.read_outside_content();
    }
    let headers = run.input.lines().take_while(|line| !line.trim().is_empty()).filter_map(|line| line.split_once(':'));
    let lists = headers.filter(|(name, _)| listed("to cc bcc", name));
    recipients.extend(lists.flat_map(|(_, list)| Recipient::mailboxes(list)));
    // With `-t`, a message that is not shown may add any recipient.
    if run.input.starts_with('$') && listed("sendmail msmtp ssmtp mail mailx", run.name) && run.mentions("-t") {
        recipients.push(Recipient::Unknown);
    }
    shell.send_to_all(run.step, recipients);
    // A relay sees the message too.
    for pair in run.args.windows(2).filter(|pair| listed("--server --host -smtpserver", &pair[0])) {
        shell.send_to(run.step, &pair[1]);
    }
}

/// The addresses in a command's arguments.
pub(in crate::programs) fn addressees(args: &[String]) -> Vec<Recipient> {
    let mut recipients = Vec::new();
    let mut previous = "";
    for word in args {
        let attached = word.split_once('=').filter(|_| word.starts_with("--"));
        let (option, value) = attached.unwrap_or((previous, word));
        previous = if attached.is_some() { "" } else { word };
        let is_attachment = option.eq_ignore_ascii_case("-a") && !value.contains('@');
        if !listed(NOT_RECIPIENTS, option) && !is_attachment {
            recipients.extend(Recipient::mailboxes(value));
        }
    }
    recipients
}
