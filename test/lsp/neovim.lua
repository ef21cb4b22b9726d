-- Edits a copy of the starter example as a person would, and writes what Neovim shows to $SEEN.
local seen = {}

local function await(what, found)
  local value
  assert(vim.wait(60000, function()
    value = found()
    return value
  end, 20), "Never saw " .. what)
  return value
end

local function diagnostic()
  local first = await("a diagnostic", function() return vim.diagnostic.get(0)[1] end)
  local line = vim.api.nvim_buf_get_lines(0, first.lnum, first.lnum + 1, true)[1]
  return { message = first.message, text = line:sub(first.col + 1, first.end_col) }
end

local function clean()
  await("no diagnostic", function() return #vim.diagnostic.get(0) == 0 end)
end

local function ask(method, more)
  local params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, "utf-16"), more or {})
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 60000))
  return answer.result
end

local function find(text)
  vim.cmd("normal! gg")
  assert(vim.fn.search(text) > 0, text)
end

local function session()
  vim.cmd("set hidden")
  vim.cmd("edit main.trellis")
  vim.cmd([[%s/needs = .logic.release./assessment = "电机 🚀", needs = [logic.relaese]/]])
  vim.cmd([[g/^ *assessment = "Star/d]])
  seen.misspelt = diagnostic()
  find("relaese")
  local at = vim.lsp.util.make_position_params(0, "utf-16").position
  local fix = ask("codeAction", { range = { start = at, ["end"] = at }, context = { diagnostics = {} } })[1]
  vim.lsp.util.apply_workspace_edit(fix.edit, "utf-16")
  clean()

  find("logic.release]")
  vim.lsp.util.apply_workspace_edit(ask("rename", { newName = "motor" }), "utf-16")
  find("std.plc")
  seen.hover = ask("hover").contents.value
  local target = ask("definition")
  seen.definition = (target[1] or target).uri
  vim.cmd("%left")
  vim.lsp.util.apply_text_edits(ask("formatting", { options = { tabSize = 8, insertSpaces = false } }), vim.fn.bufnr(), "utf-16")
  seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")

  vim.cmd("edit!")
  vim.cmd("doautocmd FocusGained")
  seen.lens = await("a lens", function()
    for _, mark in pairs(vim.api.nvim_get_namespaces()) do
      for _, each in ipairs(vim.api.nvim_buf_get_extmarks(0, mark, 0, -1, { details = true })) do
        local shown = vim.inspect({ each[4].virt_text, each[4].virt_lines })
        if shown:find("logic.release: ") then return shown end
      end
    end
    vim.cmd("redraw")
  end)

  vim.cmd("edit src/starter.st")
  vim.cmd([[%s/END_PROGRAM/nowhere := TRUE; END_PROGRAM/]])
  seen.program = diagnostic()
  vim.cmd("undo")
  vim.cmd("edit spec/run_up.csv")
  vim.cmd([[%s/,start,/,strat,/]])
  seen.scenario = diagnostic()
end

local ok, problem = pcall(session)
seen.problem = not ok and problem or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, vim.env.SEEN)
vim.cmd("qall!")
