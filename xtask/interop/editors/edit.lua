-- Edits agent.json as a person would. typed.json gets the text as it is before the fixes.

local function await(what, has_happened)
  assert(vim.wait(60000, has_happened, 10), "never saw " .. what)
end

local function finding(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return diagnostic.code == rule
  end)
end

vim.cmd("filetype on")
vim.cmd("edit agent.json")
await("the first findings", function()
  return finding("member-misspelt") ~= nil
end)
local client = assert(vim.lsp.get_clients({ name = "agent-descriptor" })[1])

local begun = '  "refusals": "Crème 🍮", "sealing": "req'
vim.api.nvim_buf_set_lines(0, 1, 1, true, { begun .. '",' })
vim.api.nvim_win_set_cursor(0, { 2, #begun })
await("the finding on the new line", function()
  local found = vim.diagnostic.get(0, { lnum = 1 })[1]
  return found ~= nil and found.col == #begun - #'"req'
end)

local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local offered = assert(client:request_sync("textDocument/completion", position, 60000, 0)).result.items
local item = assert(vim.iter(offered):find(function(one)
  return one.label == "required"
end))
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
assert(vim.api.nvim_buf_get_lines(0, 1, 2, true)[1] == begun .. 'uired",')
vim.cmd("write typed.json")

vim.lsp.buf.code_action({ context = { only = { "source.fixAll" }, diagnostics = {} }, apply = true })
await("the fixes", function()
  return finding("member-misspelt") == nil
end)
vim.cmd("write")
