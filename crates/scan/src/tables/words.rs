//! The words that tell an address or a credential from prose.

/// What follows `projects/ID/` in the name of a Google Cloud resource.
pub(crate) const GOOGLE_COLLECTIONS: &[&str] = &[
    "locations", "secrets", "topics", "subscriptions", "datasets", "instances", "zones",
    "databases", "serviceAccounts",
];

/// The settings by which a connection string names its place.
pub(crate) const CONNECTION_PLACES: &[&str] = &[
    "server", "host", "source", "accountname", "endpoint",
];

/// The other settings of a connection string.
pub(crate) const CONNECTION_SETTINGS: &[&str] = &[
    "database=", "dbname=", "catalog=", "port=", "user=", "user id=", "uid=", "accountkey=",
    "endpointsuffix=",
];

/// With a single label, only a service's port tells `redis:6379` from `ISO:9001` or `limit:3000`.
pub(crate) const SERVICE_PORTS: &[u16] = &[
    443, 1433, 1521, 2181, 3306, 4222, 5432, 5672, 6379, 8080, 8443, 9042, 9092, 9200, 11211, 27017,
];

/// After these, four numbers are a version, a clause or an amount.
pub(crate) const NUMBERED_NOUNS: &[&str] = &[
    "version", "version:", "release", "build", "firmware", "section", "clause", "requirement",
    "control", "paragraph", "§", "apartado", "exigence", "dss", "chrome", "chromium", "edge",
    "window", "rp", "idr", "eur", "€", "$",
];

/// After these, four numbers are an address.
pub(crate) const PLACE_WORDS: &[&str] = &[
    "at", "dns", "address", "endpoint", "from", "gateway", "host", "ip", "on", "ping", "proxy",
    "resolver", "server", "ssh", "use", "via",
];

/// Words that describe a secret and are not one.
pub(crate) const DESCRIPTIONS: &[&str] = &[
    "absent", "always", "bearer", "disabled", "empty", "enabled", "encrypted", "expired", "false",
    "hashed", "hidden", "ignored", "invalid", "masked", "missing", "needed", "never", "none",
    "nothing", "null", "optional", "provided", "redacted", "refused", "rejected", "removed",
    "required", "rotated", "string", "supplied", "true", "unknown", "unset", "unused", "argon2",
    "argon2id", "pbkdf2", "bcrypt", "scrypt", "self-service", "erforderlich", "obligatoire",
    "obligatorio", "opcional",
];

/// How code starts that looks a secret up.
pub(crate) const LOOKUPS: &[&str] = &[
    "ENV[", "System.getenv", "getenv(", "os.environ", "os.getenv", "process.env",
];

/// Words that tell a reader to put a secret in their place.
pub(crate) const INSTRUCTIONS: &[&str] = &[
    "example", "insert", "paste", "placeholder", "redacted", "replace", "todo", "your",
];

/// The same, however the words are joined.
pub(crate) const INSTRUCTION_PHRASES: &[&str] = &[
    "changeme", "goeshere", "keyhere", "passwordhere", "replaceme", "replacewith", "secrethere",
    "tokenhere", "yourapi", "yourtoken",
];

/// What a manual writes for the password in a login.
pub(crate) const PASSWORD_NAMES: &[&str] = &[
    "%s", "pass", "passwd", "password", "pwd", "token",
];

/// Before "key", these make it a secret.
pub(crate) const SECRET_KEY_KINDS: &[&str] = &[
    "access", "account", "admin", "api", "app", "application", "auth", "authentication",
    "authorization", "developer", "licence", "license", "master", "private", "secret", "service",
    "subscription",
];

/// What may stand between a secret's name and its value.
pub(crate) const LINKING_WORDS: &[&str] = &[
    "are", "as", "equals", "is", "now", "of", "set", "to", "value", "was",
];

/// A command, its short option for a password, and whether a space may come before the value.
pub(crate) const PASSWORD_OPTIONS: &[(&str, &str, bool)] = &[
    ("mariadb", "-p", false), ("mariadb-dump", "-p", false), ("mysql", "-p", false),
    ("mysqladmin", "-p", false), ("mysqldump", "-p", false), ("login", "-p", true),
    ("mongo", "-p", true), ("mongodump", "-p", true), ("mongosh", "-p", true),
    ("redis-cli", "-a", true), ("sqlcmd", "-P", true), ("sshpass", "-p", true),
    // What follows these is a port, even after `sshpass`.
    ("scp", "", false), ("ssh", "", false),
];

/// How ids and public keys start.
pub(crate) const PUBLIC_PREFIXES: &[&str] = &[
    "AAAAB3Nza", "AAAAC3Nza", "MCowBQYDK2", "MFkwEwYHKoZIzj0", "MIIBIjAN", "acct_", "age1", "agent_",
    "asst_", "bafk", "bafy", "batch_", "bc1", "call_", "chatcmpl-", "cus_", "file-", "file_", "ftjob-",
    "msg_", "org-", "org_", "pi_", "pk-", "pk_", "price_", "prod_", "proj_", "req_", "resp_", "run_",
    "sb_publishable_", "sub_", "thread_", "toolu_", "user_", "vs_", "z6Mk",
];

/// After these, a random run is no secret.
pub(crate) const PUBLIC_NOUNS: &[&str] = &[
    "address", "base64", "checksum", "cid", "commit", "contract", "digest", "ed25519", "etag",
    "fingerprint", "hash", "id", "identifier", "ids", "integrity", "kid", "mint", "nonce", "pubkey",
    "public", "sha256", "sha384", "sha512", "sig", "signature", "thumbprint", "transaction", "urn",
    "wallet", "x25519",
];

/// "Password" in other languages.
pub(crate) const PASSWORD_LABELS: &[&str] = &[
    "contraseña", "kennwort", "mot de passe", "passwort", "senha", "wachtwoord", "пароль",
];

/// How the names of algorithms start. They mix letters and digits, as secrets do.
pub(crate) const ALGORITHMS: &[&str] = &[
    "aes", "argon2", "base64", "ed25519", "es256", "hs256", "jwt/", "oauth", "pbkdf2", "rfc",
    "rs256", "rsa", "sha-", "sha1", "sha2", "sha3", "sha5", "x25519",
];

/// Suffixes that rarely end a file name or a member path. `link`, `name` and `md` are real
/// top-level domains, and are left out because they usually do.
pub(crate) const COMMON_SUFFIXES: &[&str] = &[
    "ai", "app", "au", "biz", "ca", "cloud", "cn", "co", "com", "corp", "de", "dev", "edu", "eu",
    "example", "fr", "gov", "internal", "io", "jp", "lan", "local", "net", "nl", "org", "uk", "xyz",
    "br", "ch", "es", "kr", "nz", "ru", "se", "tech", "us",
];

/// Second-level labels under which a site's own name has three labels: `example.co.uk`.
pub(crate) const REGISTRIES: &[&str] = &[
    "ac", "co", "com", "gov", "net", "org",
];

/// Endings that make `main.rs:42` a place in a file.
pub(crate) const SOURCE_FILES: &[&str] = &[
    "cc", "cpp", "cs", "css", "csv", "dart", "ex", "go", "hpp", "hs", "htm", "html", "ini", "java",
    "js", "json", "jsonl", "jsx", "kt", "lock", "log", "lua", "md", "mjs", "pdf", "php", "py", "rb",
    "rs", "scala", "sh", "sql", "swift", "tf", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml",
    "yml", "zig",
];

/// Endings that make `logo@2x.png` a file. None is a top-level domain.
pub(crate) const PICTURES: &[&str] = &[
    "avif", "gif", "jpeg", "jpg", "pdf", "png", "svg", "webp",
];
