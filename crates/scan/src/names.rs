//! What a member's or a setting's name says about its value.

use crate::blocks::every;

/// What a name says about the value under it.
///
/// Names are compared whole, ignoring case and separators. So `max_tokens`, `tokenUrl` and
/// `encryption_key` are nothing special.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Name {
    /// The value is a secret: `password`, `api_key`.
    Secret,
    /// Often a secret's, so its value decides: `STRIPE_API_KEY`, `Authorization`.
    PerhapsSecret,
    /// The value identifies an account: `tenant_id`.
    Account,
    /// The value is an address: `endpoint`.
    Address,
    /// Often an address's, so its value decides.
    PerhapsAddress,
    /// A list of who is admitted, if it stands in `access`.
    Parties,
    /// The value is somebody's judgement: `rating`.
    Verdict,
    /// Its members are OAuth scopes, which may be called anything.
    Scopes,
    /// Its value may have four numbers without being an IP address.
    Version,
    /// Its value may look random without being a secret: `id`, `sig`, `encryption_key`.
    Public,
    /// The name says nothing.
    Other,
}

/// Longer than any name below, and than the usual environment variable.
const LONGEST: usize = 48;

const SECRET_ENDINGS: [&[u8]; 6] =
    [b"accesskey", b"apikey", b"password", b"secret", b"secretkey", b"token"];

impl Name {
    /// What `name` says.
    pub fn of(name: &str) -> Self {
        if name.len() <= LONGEST && every(name.as_bytes(), |byte| byte.is_ascii_lowercase()) {
            return Self::of_letters(name.as_bytes());
        }
        let (mut letters, mut length) = ([0; LONGEST], 0);
        for byte in name.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' ' | b'.')) {
            let Some(slot) = letters.get_mut(length) else { return Self::Other };
            *slot = byte.to_ascii_lowercase();
            length += 1;
        }
        match Self::of_letters(&letters[..length]) {
            Self::Other if is_a_key_variable(name) => Self::PerhapsSecret,
            known => known,
        }
    }

    #[rustfmt::skip]
    fn of_letters(letters: &[u8]) -> Self {
        match letters {
            b"accesskey" | b"accesskeyid" | b"accesstoken" | b"accountkey" | b"anthropicapikey" | b"apikey"
            | b"apikeys" | b"apisecret" | b"apitoken" | b"appsecret" | b"authkey" | b"authtoken"
            | b"awsaccesskeyid" | b"awssecretaccesskey" | b"awssessiontoken" | b"bearertoken" | b"bottoken"
            | b"clientsecret" | b"connectionstring" | b"consumersecret" | b"databasepassword" | b"dbpassword"
            | b"githubtoken" | b"hftoken" | b"idtoken" | b"jwtsecret" | b"masterkey" | b"nkeyseed" | b"npmtoken"
            | b"oauthtoken" | b"openaiapikey" | b"passphrase" | b"passwd" | b"password"
            | b"personalaccesstoken" | b"privatekey" | b"privatetoken" | b"pwd" | b"refreshtoken" | b"sastoken"
            | b"secret" | b"secretaccesskey" | b"secretkey" | b"secrettoken" | b"sessiontoken"
            | b"sharedaccesskey" | b"sharedsecret" | b"signingsecret" | b"slacktoken" | b"token"
            | b"webhooksecret" | b"xapikey" => Self::Secret,

            b"account" | b"accountid" | b"accountnumber" | b"accountsid" | b"awsaccount" | b"awsaccountid"
            | b"azuretenantid" | b"billingaccount" | b"billingaccountid" | b"callerid" | b"clientid"
            | b"customerid" | b"gcpprojectid" | b"organisationid" | b"organizationid" | b"orgid" | b"projectid"
            | b"subscriptionid" | b"tenant" | b"tenantid" | b"userid" | b"workspaceid" => Self::Account,

            b"apibase" | b"apiendpoint" | b"apiurl" | b"baseurl" | b"callbackurl" | b"databaseurl" | b"dsn"
            | b"emailaddress" | b"endpoint" | b"endpointurl" | b"hostname" | b"ipaddress" | b"serverurl"
            | b"url" | b"webhook" | b"webhookurl" => Self::Address,

            b"accounts" | b"admitted" | b"agents" | b"allow" | b"allowed" | b"allowedagents" | b"allowedcallers"
            | b"allowedkeys" | b"allowedusers" | b"allowlist" | b"callers" | b"clients" | b"customers"
            | b"handles" | b"keys" | b"members" | b"parties" | b"principals" | b"tenants" | b"users"
            | b"whitelist" => Self::Parties,

            b"endorsements" | b"rating" | b"ratings" | b"reputation" | b"reviews" | b"testimonials"
            | b"trustscore" | b"verdict" | b"verdicts" => Self::Verdict,

            b"auth" | b"authorization" | b"cookie" | b"pass" => Self::PerhapsSecret,
            b"address" | b"host" | b"server" | b"uri" => Self::PerhapsAddress,
            b"scopes" => Self::Scopes,

            b"by" | b"checksum" | b"encryptionkey" | b"etag" | b"fingerprint" | b"ids" | b"integrity"
            | b"nonce" | b"payto" | b"protected" | b"pubkey" | b"publickey" | b"publickeymultibase"
            | b"sig" | b"signature" | b"thumbprint" | b"verificationkey" | b"wallet" | b"x5c"
            | [.., b'i', b'd'] | [.., b'h', b'a', b's', b'h']
            | [.., b'd', b'i', b'g', b'e', b's', b't'] => Self::Public,

            letters if letters.ends_with(b"version") => Self::Version,
            letters if SECRET_ENDINGS.iter().any(|ending| letters.ends_with(ending)) => Self::PerhapsSecret,
            _ => Self::Other,
        }
    }
}

/// `MAPS_KEY` and `GITHUB_PAT`. In lower case, such a name is likelier `sort_key`.
fn is_a_key_variable(name: &str) -> bool {
    ["_KEY", "_PASS", "_PAT"].iter().any(|ending| name.ends_with(ending)) && !name.contains("PUB")
}
