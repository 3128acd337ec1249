//! The one list of formats. Each has a folder here.

pub(crate) mod agentdoc;
pub(crate) mod card;
pub(crate) mod catalog;
pub(crate) mod listing;
pub(crate) mod manifest;
pub(crate) mod registration;
pub(crate) mod revocation;
pub(crate) mod server_card;
pub(crate) mod server_json;
pub(crate) mod sow;

// A document that is equally like two kinds is taken for the earlier one.
crate::format::document_kinds! {
    Descriptor("descriptor", "An Agent Descriptor."),
    Deployment("deployment", "A deployment file."),
    Listing("listing", "A signed listing of where the agent is called.") => listing::ListingFormat,
    Revocation("revocation", "A statement that revokes a key.") => revocation::RevocationFormat,
    AgentDoc("agentdoc", "An AgentDoc, from any assembler.") => agentdoc::AgentDocFormat,
    Sow("sow", "A SoW reference, or a proposal that carries one.") => sow::SowFormat,
    Manifest("manifest", "A public capability manifest.") => manifest::ManifestFormat,
    Catalog("catalog", "A site's catalog, for AI Catalog and ARD.") => catalog::CatalogFormat,
    ServerCard("server-card", "An MCP Server Card.") => server_card::ServerCardFormat,
    ServerJson("server-json", "The MCP registry's server.json.") => server_json::ServerJsonFormat,
    Card("card", "An A2A card of any version.") => card::CardFormat,
    Registration("registration", "A registration manifest.") => registration::RegistrationFormat,
}
