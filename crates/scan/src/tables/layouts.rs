//! The tokens that have no prefix, or one that also starts names and ids. Their whole layout tells them.

use Piece::{Dashed, Hex, Plain, Random, Text};

/// One piece of a token. Two numbers are its least and its greatest length.
pub(crate) enum Piece {
    Text(&'static str),
    Hex(usize),
    /// Letters and digits.
    Plain(usize, usize),
    /// As `Plain`, and they must look random.
    Random(usize, usize),
    /// Letters, digits, `-`, `_` and `~`.
    Dashed(usize, usize),
}

/// The pieces, and whose token they make.
pub(crate) const LAYOUTS: &[(&[Piece], &str)] = &[
    (&[Plain(52, 52), Text("JQQJ99"), Plain(18, 30)], "an Azure key"),
    (&[Dashed(3, 3), Text("8Q~"), Dashed(31, 34)], "a Microsoft Entra secret"),
    (&[Dashed(3, 3), Text("7Q~"), Dashed(31, 34)], "a Microsoft Entra secret"),
    (&[Text("fw_"), Random(22, 26)], "a Fireworks key"),
    (&[Text("fc-"), Hex(32)], "a Firecrawl key"),
    (&[Hex(32), Text("."), Plain(16, 16)], "a Zhipu key"),
    (&[Hex(32), Text("."), Dashed(24, 24)], "an Ollama key"),
    (&[Hex(8), Text("-"), Dashed(27, 27), Text(":"), Hex(32)], "a fal key"),
    (&[Hex(8), Text("-"), Dashed(27, 27), Text(":fx")], "a DeepL key"),
    (&[Text("dataset-"), Random(24, 24)], "a Dify key"),
    (&[Text("app-"), Random(24, 24)], "a Dify key"),
    (&[Text("key_"), Hex(128)], "a Runway key"),
    (&[Text("rnd_"), Random(28, 28)], "a Render key"),
    (&[Text("SK"), Hex(32)], "a Twilio key"),
    (&[Text("SG."), Dashed(22, 22), Text("."), Dashed(43, 43)], "a SendGrid key"),
    (&[Text("re_"), Plain(8, 9), Text("_"), Plain(24, 24)], "a Resend key"),
    (&[Text("key-"), Hex(32)], "a Mailgun key"),
    (&[Hex(32), Text("-us"), Plain(1, 2)], "a Mailchimp key"),
    (&[Text("pat"), Plain(14, 14), Text("."), Hex(64)], "an Airtable token"),
    (&[Text("LTAI5t"), Plain(18, 18)], "an Alibaba Cloud access key"),
    (&[Text("AKID"), Random(32, 32)], "a Tencent Cloud key"),
    (&[Plain(14, 14), Text(".atlasv1."), Plain(60, 70)], "a Terraform token"),
    (&[Plain(24, 28), Text("."), Dashed(6, 6), Text("."), Dashed(27, 40)], "a Discord bot token"),
];

/// The shortest token above.
pub(crate) const SHORTEST_LAYOUT: usize = 24;
