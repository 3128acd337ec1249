//! Keys with random bodies. They are put together here, so that no file holds one.
#![cfg(test)]

use agent_descriptor_scan::{Class, Context, find, json, may_be_secret, redact, suspects};

/// In braces stand an alphabet (see [`alphabet`]) and a length.
const SHAPES: &[(&str, &str)] = &[
    ("OpenAI project", "sk-proj-{u74}T3BlbkFJ{u74}"),
    ("OpenAI service account", "sk-svcacct-{u74}T3BlbkFJ{u74}"),
    ("OpenAI admin", "sk-admin-{u58}T3BlbkFJ{u58}"),
    ("Anthropic", "sk-ant-api03-{u93}AA"),
    ("Anthropic OAuth", "sk-ant-oat01-{u93}AA"),
    ("Google API", "AIzaSy{u33}"),
    ("Gemini", "AQ.Ab8RN6{u44}"),
    ("Google client secret", "GOCSPX-{u28}"),
    ("Google access token", "ya29.a0{u120}"),
    ("Bedrock", "ABSKQmVkcm9ja0FQSUtleS{b108}=="),
    ("Bedrock short-term", "bedrock-api-key-YmVkcm9jay5hbWF6b25hd3MuY29t{b200}"),
    ("Azure AI", "{a52}JQQJ99BA{a24}"),
    ("Entra", "{a3}8Q~{u34}"),
    ("OpenRouter", "sk-or-v1-{h64}"),
    ("DeepSeek", "sk-{h32}"),
    ("Moonshot", "sk-{a48}"),
    ("Zhipu", "{h32}.{a16}"),
    ("xAI", "xai-{a80}"),
    ("Groq", "gsk_{a52}"),
    ("Cerebras", "csk-{l48}"),
    ("Together", "tgp_v1_{u43}"),
    ("Fireworks", "fw_3Z{a22}"),
    ("Perplexity", "pplx-{a48}"),
    ("NVIDIA", "nvapi-{u64}"),
    ("Hugging Face", "hf_{a34}"),
    ("Replicate", "r8_{a37}"),
    ("Runpod", "rpa_{C40}{l6}"),
    ("fal", "{h8}-{h4}-{h4}-{h4}-{h12}:{h32}"),
    ("Ollama", "{h32}.{u24}"),
    ("ElevenLabs", "sk_{h48}"),
    ("Cartesia", "sk_car_{a22}"),
    ("Runway", "key_{h128}"),
    ("DeepL", "{h8}-{h4}-{h4}-{h4}-{h12}:fx"),
    ("Voyage", "pa-{u43}"),
    ("Jina", "jina_{h32}{u28}"),
    ("Pinecone", "pcsk_{a6}_{a63}"),
    ("Tavily", "tvly-dev-{a32}"),
    ("Firecrawl", "fc-{h32}"),
    ("Apify", "apify_api_{a36}"),
    ("Browserbase", "bb_live_{u27}"),
    ("E2B", "e2b_{h40}"),
    ("LlamaCloud", "llx-{a48}"),
    ("LangSmith", "lsv2_pt_{h32}_{h10}"),
    ("Langfuse", "sk-lf-{h8}-{h4}-{h4}-{h4}-{h12}"),
    ("Weights & Biases", "wandb_v1_{a27}_{a49}"),
    ("Dify app", "app-{a24}"),
    ("Dify dataset", "dataset-{a24}"),
    ("Mem0", "m0-{a40}"),
    ("Vercel", "vcp_{a56}"),
    ("Vercel gateway", "vck_{a56}"),
    ("Databricks", "dapi{h32}"),
    ("AWS", "AKIA{C16}"),
    ("Alibaba Cloud", "LTAI5t{a18}"),
    ("Tencent Cloud", "AKID{a32}"),
    ("DigitalOcean", "dop_v1_{h64}"),
    ("Cloudflare", "cfut_{a40}{h8}"),
    ("Netlify", "nfp_{a36}"),
    ("Heroku", "HRKU-AA{u58}"),
    ("Render", "rnd_{a28}"),
    ("Supabase", "sb_secret_{u22}_{u8}"),
    ("Neon", "napi_{l64}"),
    ("PlanetScale", "pscale_tkn_{u43}"),
    ("GitHub", "ghp_{a36}"),
    ("GitHub fine-grained", "github_pat_{a22}_{a59}"),
    ("GitLab", "glpat-{u20}"),
    ("npm", "npm_{a36}"),
    ("PyPI", "pypi-AgEIcHlwaS5vcmc{u70}"),
    ("Docker", "dckr_pat_{u27}"),
    ("Terraform", "{a14}.atlasv1.{a67}"),
    ("Pulumi", "pul-{h40}"),
    ("Vault", "hvs.CAES{u90}"),
    ("Doppler", "dp.st.prd.{a43}"),
    ("1Password", "ops_eyJ{a200}"),
    ("Slack", "xoxb-{d12}-{d13}-{a24}"),
    ("Discord", "MT{a24}.G{u5}.{u38}"),
    ("Telegram", "{d10}:AA{u33}"),
    ("Twilio", "SK{h32}"),
    ("SendGrid", "SG.{u22}.{u43}"),
    ("Resend", "re_{a8}_{a24}"),
    ("Mailgun", "key-{h32}"),
    ("Mailchimp", "{h32}-us14"),
    ("Stripe", "sk_live_{a99}"),
    ("Shopify", "shpat_{h32}"),
    ("Airtable", "pat{a14}.{h64}"),
    ("Notion", "ntn_{d11}{a35}"),
    ("Linear", "lin_api_{a40}"),
    ("Atlassian", "ATATT3xFfGF0{u170}={C8}"),
    ("Grafana", "glc_eyJ{b100}"),
    ("Sentry", "sntryu_{h64}"),
    ("PostHog", "phx_{a47}"),
];

const SAMPLES: usize = 100;

fn alphabet(name: &str) -> Vec<char> {
    let (digits, small, capitals) = ('0'..='9', 'a'..='z', 'A'..='Z');
    let all = digits.clone().chain(small.clone()).chain(capitals.clone());
    match name {
        "d" => digits.collect(),
        "h" => digits.chain('a'..='f').collect(),
        "l" => digits.chain(small).collect(),
        "C" => digits.chain(capitals).collect(),
        "a" => all.collect(),
        "u" => all.chain(['-', '_']).collect(),
        "b" => all.chain(['+', '/']).collect(),
        _ => panic!("no alphabet {name}"),
    }
}

/// The same texts on every run.
fn samples(shape: &str) -> impl Iterator<Item = String> {
    let mut state = 1_u64;
    (0..SAMPLES).map(move |_| {
        let mut text = String::new();
        for (index, piece) in shape.split(['{', '}']).enumerate() {
            if index % 2 == 0 {
                text.push_str(piece);
                continue;
            }
            let letters = alphabet(&piece[..1]);
            for _ in 0..piece[1..].parse().unwrap() {
                state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                text.push(letters[usize::try_from(state >> 40).unwrap() % letters.len()]);
            }
        }
        text
    })
}

fn how_many(shape: &str, class: Class) -> usize {
    samples(shape).filter(|text| find(text).iter().any(|hit| hit.class == class)).count()
}

/// Chance sometimes makes a short body read like a name.
fn too_seldom_found(shapes: impl Iterator<Item = String>, class: Class) -> Vec<(usize, String)> {
    let counted = shapes.map(|shape| (how_many(&shape, class), shape));
    counted.filter(|(found, _)| *found < SAMPLES * 95 / 100).collect()
}

#[test]
fn each_providers_key_is_found_wherever_it_stands_in_a_sentence() {
    for sentence in
        ["Calls with @ and answers.", "It calls with @.", "Calls it (\"@\"), then stops."]
    {
        let shapes = SHAPES.iter().map(|(_, shape)| sentence.replace('@', shape));
        assert_eq!(too_seldom_found(shapes, Class::Credential), []);
    }
}

#[test]
fn a_mask_in_each_providers_shape_is_no_credential() {
    for (provider, shape) in SHAPES {
        // A mask keeps the prefix, and nothing of the body.
        let prefix: String = shape.split('{').next().unwrap().chars().take(11).collect();
        for body in ["x".repeat(48), "X".repeat(16), "*".repeat(30), "...".into(), "<key>".into()] {
            let text = format!("Set api_key={prefix}{body} first, as in {prefix}{body}.");
            assert_eq!(redact(&text), text, "{provider}");
        }
    }
}

#[test]
fn a_random_word_that_is_called_a_secret_is_a_credential() {
    let sentences = [
        "Uses the Mistral API key @ for every call.",
        "Uses the API key @.",
        "The API key for Cohere is @.",
        "Its access token (@) never expires.",
        "Needs the client secret `@`!",
        "Export DEEPGRAM_API_KEY @ first.",
        "Send x-api-key @ with it.",
        "Subscription key - @",
    ];
    for value in ["{a32}", "{h32}", "{u40}", "{h8}-{h4}-{h4}-{h4}-{h12}"] {
        let shapes = sentences.iter().map(|sentence| sentence.replace('@', value));
        assert_eq!(too_seldom_found(shapes, Class::Credential), []);
    }
}

#[test]
fn any_other_random_run_is_suspected() {
    let shapes = ["{a32}", "{a40}", "{u43}", "{b64}", "{l40}", "acme_{a36}"];
    let sentences = shapes.iter().map(|shape| format!("Calls with {shape}."));
    assert_eq!(too_seldom_found(sentences, Class::Random), []);
}

#[test]
fn digests_and_ids_are_not() {
    for shape in [
        "{h32}",
        "{h40}",
        "sha256:{h64}",
        "sha256-{b43}=",
        "0x{h40}",
        "token 0x{h40}",
        "{h8}-{h4}-{h4}-{h4}-{h12}",
        "01{C24}",
        "asst_{a24}",
        "did:key:z6Mk{a44}",
        "data:image/png;base64,{b200}",
        "the folder with id {u44}",
        "the public key {u43}",
        "Needs an API key. Request {h32} failed.",
        "the cache key {h32}",
        "dataset-{h24}, app-{h24}, pa-{h8}-{h4}-{h4}-{h4}-{h12}-v2-final",
    ] {
        assert_eq!(samples(shape).find(|text| !find(text).is_empty()), None);
    }
}

#[test]
fn a_members_name_says_that_a_random_value_is_public() {
    let value = samples("{a43}").next().unwrap();
    let is_suspected = |source: String| {
        !suspects(&json::parse(source.as_bytes()).unwrap(), Context::ROOT).is_empty()
    };
    for name in
        ["id", "agentId", "kid", "sig", "signature", "protected", "encryption_key", "digest"]
    {
        assert!(!is_suspected(format!(r#"{{"{name}": "{value}"}}"#)), "{name}");
    }
    assert!(!is_suspected(format!(r#"{{"kty": "OKP", "x": "{value}"}}"#)));
    assert!(is_suspected(format!(r#"{{"x": "{value}"}}"#)));
}

#[test]
fn a_message_keeps_quiet_about_what_may_be_a_secret() {
    let random = samples("{a32}").next().unwrap();
    for (name, value, expected) in [
        ("smtp_password", "swordfish", true),
        ("db_pass", "swordfish", true),
        ("my_token", "abcdef", true),
        ("mistralKey", "abc123def", true),
        ("model", &random, true),
        ("encryption_key", &random, false),
        ("sort_key", "date", false),
        ("max_tokens", "many", false),
    ] {
        assert_eq!(may_be_secret(name, &value.into()), expected, "{name}");
    }
}
