//! The tokens that are known by their provider's prefix.

/// The characters that follow a provider's prefix.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    /// Letters and digits.
    Plain,
    /// Capitals and digits.
    Capitals,
    /// Letters, digits, `-` and `_`.
    Dashed,
    /// As `Dashed`, but the prefix also starts ordinary words, so the body must look random.
    Random,
}

/// A prefix, the fewest characters after it, what they are, and whose token that makes it.
pub(crate) const PROVIDERS: &[(&str, usize, Body, &str)] = &[
    ("AKIA", 16, Body::Capitals, "an AWS access key"),
    ("ASIA", 16, Body::Capitals, "an AWS access key"),
    ("AIza", 30, Body::Dashed, "a Google API key"),
    ("GOCSPX-", 20, Body::Dashed, "a Google client secret"),
    ("ya29.", 20, Body::Dashed, "a Google access token"),
    ("1//0", 40, Body::Dashed, "a Google refresh token"),
    ("ghp_", 20, Body::Plain, "a GitHub token"),
    ("gho_", 20, Body::Plain, "a GitHub token"),
    ("ghu_", 20, Body::Plain, "a GitHub token"),
    ("ghs_", 20, Body::Plain, "a GitHub token"),
    ("ghr_", 20, Body::Plain, "a GitHub token"),
    ("github_pat_", 20, Body::Dashed, "a GitHub token"),
    ("glpat-", 16, Body::Dashed, "a GitLab token"),
    ("gldt-", 16, Body::Dashed, "a GitLab token"),
    ("glrt-", 16, Body::Dashed, "a GitLab token"),
    ("xoxa-", 10, Body::Dashed, "a Slack token"),
    ("xoxb-", 10, Body::Dashed, "a Slack token"),
    ("xoxe-", 10, Body::Dashed, "a Slack token"),
    ("xoxp-", 10, Body::Dashed, "a Slack token"),
    ("xoxr-", 10, Body::Dashed, "a Slack token"),
    ("xoxs-", 10, Body::Dashed, "a Slack token"),
    ("xapp-", 20, Body::Random, "a Slack token"),
    ("sk_live_", 10, Body::Plain, "a Stripe key"),
    ("sk_test_", 10, Body::Plain, "a Stripe key"),
    ("rk_live_", 10, Body::Plain, "a Stripe key"),
    ("rk_test_", 10, Body::Plain, "a Stripe key"),
    ("whsec_", 20, Body::Plain, "a webhook signing secret"),
    ("sk-ant-", 16, Body::Dashed, "an Anthropic key"),
    ("sk-proj-", 16, Body::Dashed, "an OpenAI key"),
    ("sk-", 20, Body::Random, "an OpenAI-style key"),
    ("hf_", 30, Body::Plain, "a Hugging Face token"),
    ("npm_", 30, Body::Plain, "an npm token"),
    ("pypi-AgE", 30, Body::Dashed, "a PyPI token"),
    ("gsk_", 30, Body::Plain, "a Groq key"),
    ("xai-", 40, Body::Plain, "an xAI key"),
    ("pplx-", 30, Body::Plain, "a Perplexity key"),
    ("r8_", 30, Body::Plain, "a Replicate token"),
    ("SG.", 20, Body::Random, "a SendGrid key"),
    ("shpat_", 30, Body::Plain, "a Shopify token"),
    ("dop_v1_", 30, Body::Plain, "a DigitalOcean token"),
    ("dckr_pat_", 20, Body::Dashed, "a Docker token"),
    ("lin_api_", 30, Body::Plain, "a Linear key"),
    ("ntn_", 30, Body::Plain, "a Notion token"),
    ("secret_", 40, Body::Plain, "a Notion token"),
    ("tvly-", 24, Body::Random, "a Tavily key"),
    ("pcsk_", 30, Body::Dashed, "a Pinecone key"),
    ("nvapi-", 30, Body::Random, "an NVIDIA key"),
    ("lsv2_", 30, Body::Random, "a LangSmith key"),
    ("dapi", 32, Body::Plain, "a Databricks token"),
    ("ATATT3", 30, Body::Dashed, "an Atlassian token"),
    ("figd_", 30, Body::Dashed, "a Figma token"),
    ("sbp_", 30, Body::Plain, "a Supabase token"),
    ("sb_secret_", 20, Body::Random, "a Supabase key"),
    ("glsa_", 30, Body::Dashed, "a Grafana token"),
    ("sntrys_", 30, Body::Plain, "a Sentry token"),
    ("tskey-", 20, Body::Random, "a Tailscale key"),
    ("xkeysib-", 30, Body::Dashed, "a Brevo key"),
    ("PMAK-", 30, Body::Dashed, "a Postman key"),
    ("pat-na1-", 30, Body::Dashed, "a HubSpot token"),
    ("pat-eu1-", 30, Body::Dashed, "a HubSpot token"),
    ("hvs.", 24, Body::Random, "a Vault token"),
    ("AGE-SECRET-KEY-1", 30, Body::Capitals, "an age key"),
];

/// The shortest token above.
pub(crate) const SHORTEST: usize = 15;

/// Services whose URL is itself the secret.
pub(crate) const WEBHOOKS: [&str; 5] = [
    "hooks.zapier.com/hooks/",
    "hooks.slack.com/services/",
    "discord.com/api/webhooks/",
    ".webhook.office.com/",
    "api.telegram.org/bot",
];

