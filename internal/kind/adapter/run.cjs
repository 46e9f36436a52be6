// Runs a hook that was written for Claude Code, on whichever agent starts this file.
//
//   node run.cjs DIALECT ID
//
// It turns the agent's input into Claude Code's, runs the command that ID.cjs defines, and turns the result into what the agent
// understands. A command that fails or hangs blocks nothing. A definition has these fields:
//
//   event    Claude Code's name for it
//   matcher  Claude Code's names of the tools that it is for, or the ways in which a session starts
//   timeout  in seconds
//   command  a line for bash; with shell "powershell", one for that on Claude Code
//   script   a file, by its path in the project; run is the program that takes it, where no command does
//   package  the plugin whose folders the command gets
//   input    "own" for the agent's own, "untouched" to translate no answer either, or "paths" to run nothing and add file_path
//   copied   whether Claude Code's own settings have it, which Copilot CLI runs by itself
//   global   whether it is installed for every project

const fs = require("node:fs")
const path = require("node:path")

const DEFAULT_TIMEOUT_SECONDS = 600
const MAX_OUTPUT = 8 << 20
// How long to wait for output after a command has ended, since something that it left running may hold its pipes.
const GRACE_MILLISECONDS = 200
// Claude Code's words before the reason of a blocked stop. Some agents hand that reason to the prompt hooks, and this tells it from a prompt.
const STOP_FEEDBACK = "Stop hook feedback:\n"

// ---- From an agent's input to Claude Code's.

const claudesTools = {
  claude: {},
  codex: { exec_command: "Bash", shell: "Bash", spawn_agent: "Agent" },
  gemini: {
    run_shell_command: "Bash",
    read_file: "Read",
    write_file: "Write",
    replace: "Edit",
    grep_search: "Grep",
    glob: "Glob",
    web_fetch: "WebFetch",
    google_web_search: "WebSearch",
    invoke_agent: "Agent",
    activate_skill: "Skill",
  },
  // The names with an underscore are VS Code's, which reads the same file.
  copilot: {
    bash: "Bash",
    powershell: "PowerShell",
    view: "Read",
    create: "Write",
    edit: "Edit",
    run_in_terminal: "Bash",
    read_file: "Read",
    create_file: "Write",
    replace_string_in_file: "Edit",
    multi_replace_string_in_file: "Edit",
    insert_edit_into_file: "Edit",
    grep_search: "Grep",
    file_search: "Glob",
    fetch_webpage: "WebFetch",
  },
  cursor: { Shell: "Bash" },
  opencode: {
    bash: "Bash",
    shell: "Bash",
    read: "Read",
    write: "Write",
    edit: "Edit",
    grep: "Grep",
    glob: "Glob",
    webfetch: "WebFetch",
    websearch: "WebSearch",
    task: "Agent",
    subagent: "Agent",
    skill: "Skill",
    todowrite: "TodoWrite",
  },
}

// The agents' names for the fields of a tool that works on a file.
const claudesFields = {
  file_path: ["filePath", "path"],
  content: ["file_text", "contents"],
  old_string: ["old_str", "oldString"],
  new_string: ["new_str", "newString"],
}

function toolName(dialect, input) {
  const name = String(input.tool_name ?? input.toolName ?? "")
  if (input.mcp_context?.server_name) {
    return `mcp__${input.mcp_context.server_name}__${input.mcp_context.tool_name}`
  }
  return Object.hasOwn(claudesTools[dialect], name) ? claudesTools[dialect][name] : name
}

function withClaudesFields(fields, cwd) {
  const all = { ...fields }
  for (const [name, others] of Object.entries(claudesFields)) {
    all[name] ??= others.map((other) => fields[other]).find((value) => value !== undefined)
  }
  if (typeof all.file_path === "string") {
    all.file_path = path.resolve(cwd, all.file_path)
  }
  return all
}

// Returns a call of Write or Edit for each file of a patch. A moved file has one under each of its names.
function readPatch(patch, cwd) {
  const files = []
  for (const line of patch.split(/\r?\n/)) {
    // A line of a file's own text starts with a sign or a space, but agents also accept an indented header after a new file.
    const candidate = files.at(-1)?.action === "Update" ? line.trimEnd() : line.trim()
    const header = /^\*\*\* (Add|Update|Delete) File: (.+)$/s.exec(candidate)
    const move = /^\*\*\* Move to: (.+)$/s.exec(candidate)
    const file = files.at(-1)
    if (header) {
      files.push({ action: header[1], names: [header[2].trim()], before: [], after: [] })
    } else if (move && file) {
      file.names.push(move[1].trim())
    } else if (file && /^[-+ ]/.test(line)) {
      if (line[0] !== "+") file.before.push(line.slice(1))
      if (line[0] !== "-") file.after.push(line.slice(1))
    }
  }
  return files.flatMap((file) =>
    file.names.map((name) => {
      const file_path = path.resolve(cwd, name)
      if (file.action === "Add") {
        return { tool_name: "Write", tool_input: { file_path, content: `${file.after.join("\n")}\n` } }
      }
      return { tool_name: "Edit", tool_input: { file_path, old_string: file.before.join("\n"), new_string: file.after.join("\n") } }
    }),
  )
}

// Returns the calls of Claude Code's tools that one call of the agent's stands for.
function toolCalls(dialect, input, cwd) {
  const tool_name = toolName(dialect, input)
  const fields = input.tool_input ?? {}
  const patch = typeof fields === "string" ? fields : (fields.patchText ?? fields.input ?? fields.patch ?? fields.command)
  const mayPatch = /^(apply_patch|patch|Edit|Write)$/.test(tool_name) || (tool_name === "Bash" && /\bapply_patch\b/.test(patch))
  const patched = mayPatch && typeof patch === "string" && patch.includes("*** Begin Patch") ? readPatch(patch, cwd) : []
  if (tool_name === "Bash") {
    return [{ tool_name, tool_input: fields }, ...patched]
  }
  if (patched.length > 0) {
    return patched
  }
  if (!/^(Read|Write|Edit)$/.test(tool_name)) {
    return [{ tool_name, tool_input: fields }]
  }
  const edits = Array.isArray(fields.replacements) ? fields.replacements : [fields]
  return edits.map((edit) => ({ tool_name, tool_input: withClaudesFields(edit, cwd) }))
}

const isForTools = (event) => event === "PreToolUse" || event === "PostToolUse"

// Returns the input for each run of the command.
function claudesInputs(dialect, event, input) {
  const cwd = input.cwd || input.workspace_roots?.[0] || process.cwd()
  const common = { ...input, session_id: input.session_id ?? input.conversation_id, cwd, hook_event_name: event }
  // On Claude Code a subagent sets off only the hooks of tools.
  if (input.agent_id && !isForTools(event)) {
    return []
  }
  switch (event) {
    case "UserPromptSubmit": {
      // Gemini CLI puts the context of a session's start before its first prompt.
      const prompt = String(input.prompt ?? "").replace(/^<hook_context>.*?<\/hook_context>\n\n/s, "")
      return prompt.startsWith(STOP_FEEDBACK) ? [] : [{ ...common, prompt }]
    }
    case "SessionStart":
      return [{ ...common, source: !input.source || input.source === "new" ? "startup" : input.source }]
    case "Stop":
      return [{ ...common, stop_hook_active: input.stop_hook_active ?? input.loop_count > 0 }]
    case "PreToolUse":
      return toolCalls(dialect, input, cwd).map((call) => ({ ...common, ...call }))
    case "PostToolUse": {
      const tool_response = input.tool_response ?? input.tool_result ?? input.tool_output
      return toolCalls(dialect, input, cwd).map((call) => ({ ...common, ...call, tool_response }))
    }
  }
  return [common]
}

// As on Claude Code, plain names must be equal, and anything else is a regular expression.
function matches(matcher, input) {
  const subject = { SessionStart: input.source, PreToolUse: input.tool_name, PostToolUse: input.tool_name }[input.hook_event_name]
  if (!matcher || matcher === "*" || subject === undefined) {
    return true
  }
  const names = subject === "Agent" ? ["Agent", "Task"] : [subject]
  if (/^[\w|, -]+$/.test(matcher)) {
    return matcher.split(/[|,]/).some((name) => names.includes(name.trim()))
  }
  return names.some((name) => new RegExp(matcher).test(name))
}

// These agents join a server's name and its tool's with a sign that either may hold too, so the matcher decides where to part them.
const serverJoints = { copilot: /-/g, opencode: /_/g }

function withServersName(dialect, matcher, input) {
  const name = input.tool_name
  if (!name || !serverJoints[dialect] || !matcher?.includes("mcp__")) {
    return input
  }
  const readings = [...name.matchAll(serverJoints[dialect])].map(({ index }) => `mcp__${name.slice(0, index)}__${name.slice(index + 1)}`)
  return readings.map((tool_name) => ({ ...input, tool_name })).find((reading) => matches(matcher, reading)) ?? input
}

// ---- Running the command.

function bash() {
  if (process.platform !== "win32") {
    return "bash"
  }
  // The bash on PATH may be that of WSL, which sees other paths.
  const places = [process.env.ProgramFiles, path.join(process.env.LOCALAPPDATA ?? "", "Programs")]
  const ofGit = places.map((place) => path.join(place ?? "", "Git", "bin", "bash.exe")).find((file) => fs.existsSync(file))
  return process.env.CLAUDE_CODE_GIT_BASH_PATH ?? ofGit ?? "bash"
}

function environment(dialect, hook, cwd) {
  const agents = path.dirname(__dirname)
  const isTold = dialect === "claude" || (hook.global && ["gemini", "copilot", "cursor"].includes(dialect))
  const project = (isTold && process.env.CLAUDE_PROJECT_DIR) || (hook.global ? cwd : path.dirname(agents))
  const env = { ...process.env, CLAUDE_PROJECT_DIR: project }
  if (hook.script) {
    env.PETGEN_SCRIPT = path.resolve(path.dirname(agents), hook.script)
  }
  if (hook.package) {
    env.CLAUDE_PLUGIN_ROOT = path.join(agents, "packages", hook.package)
    env.CLAUDE_PLUGIN_DATA = path.join(agents, "package-data", hook.package)
  }
  return env
}

function commandLine(dialect, hook, env) {
  if (hook.run) {
    return [...hook.run, env.PETGEN_SCRIPT]
  }
  if (hook.shell === "powershell" && dialect === "claude") {
    return [process.platform === "win32" ? "powershell" : "pwsh", "-NoProfile", "-Command", hook.command]
  }
  // Claude Code fills these in itself, so they work in single quotes too. The quotes are closed around the variable.
  const quoted = /"(?:[^"\\]|\\.)*"|\\.|'[^']*'/gs
  const folder = /\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}/g
  const word = /\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}|\$CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\b/
  const line = hook.command.replace(new RegExp(`${quoted.source}|${word.source}`, "gs"), (found) => {
    if (found.startsWith("$")) return `"${found}"` // a project's path may have a space, where a plugin's own folder seldom has
    return found.startsWith("'") ? found.replace(folder, (name) => `'"${name}"'`) : found
  })
  return [bash(), "-c", line]
}

// Resolves to the command's exit code and output. The code is null if it could not start, or took too long.
function run(dialect, hook, stdin, cwd) {
  const env = environment(dialect, hook, cwd)
  const [program, ...args] = commandLine(dialect, hook, env)
  const hasGroup = process.platform !== "win32"
  const child = require("node:child_process").spawn(program, args, { cwd, env, detached: hasGroup, windowsHide: true })
  const output = { stdout: [], stderr: [] }
  let size = 0
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (chunk) => {
      size += chunk.length
      if (size <= MAX_OUTPUT) output[name].push(chunk)
    })
  }
  child.stdin.on("error", () => {}) // a command need not read its input
  child.stdin.end(stdin)
  return new Promise((resolve) => {
    const finish = (code, remark = "") => {
      clearTimeout(timer)
      child.stdout.destroy()
      child.stderr.destroy()
      resolve({ code, stdout: Buffer.concat(output.stdout).toString(), stderr: Buffer.concat(output.stderr).toString() + remark })
    }
    const stop = () => {
      try {
        process.kill(hasGroup ? -child.pid : child.pid, "SIGKILL")
      } catch {
        // It has just ended by itself.
      }
      finish(null, "the hook took too long, and was stopped")
    }
    let timer = setTimeout(stop, (hook.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000)
    child.on("error", (error) => finish(null, error.message))
    child.on("close", (code) => finish(code))
    child.on("exit", (code) => {
      clearTimeout(timer)
      timer = setTimeout(finish, GRACE_MILLISECONDS, code)
    })
  })
}

// ---- From the command's result to a verdict, which is the same for every agent.

function parseObject(text) {
  try {
    const value = JSON.parse(text)
    return typeof value === "object" && !Array.isArray(value) ? value : null
  } catch {
    return null
  }
}

// A verdict may have: block, the reason to deny or to go on; ask; halt, the reason to end the turn; context; and json, all that was printed.
function verdictOf(event, { code, stdout, stderr }) {
  if (code === 2) {
    return { block: stderr.trim() || "A hook blocked this." }
  }
  if (code !== 0) {
    return { failure: stderr.trim() || `the hook ended with the exit code ${code}` }
  }
  const json = parseObject(stdout)
  if (!json) {
    return event === "SessionStart" || event === "UserPromptSubmit" ? { context: stdout.trim() } : {}
  }
  const specific = json.hookSpecificOutput ?? {}
  const permission = specific.permissionDecision ?? json.permissionDecision
  const reason = String(specific.permissionDecisionReason ?? json.permissionDecisionReason ?? json.reason ?? "") || "A hook blocked this."
  return {
    json,
    block: permission === "deny" || json.decision === "block" || json.decision === "deny" ? reason : undefined,
    ask: permission === "ask" ? reason : undefined,
    halt: json.continue === false ? String(json.stopReason ?? "A hook ended this turn.") : undefined,
    // Scripts guess their agent from its variables, and then spell this in that agent's way.
    context: specific.additionalContext ?? json.additionalContext ?? json.additional_context,
  }
}

// Runs the command for each of the inputs that it is for, until one blocks.
async function judge(dialect, hook, input) {
  const translated = dialect === "claude" ? [input] : claudesInputs(dialect, hook.event, input)
  const inputs = translated.map((each) => withServersName(dialect, hook.matcher, each))
  const verdict = {}
  for (const each of inputs.filter((each) => dialect === "claude" || matches(hook.matcher, each))) {
    const stdin = JSON.stringify(hook.input === "own" ? input : each)
    const cwd = dialect === "claude" || !fs.existsSync(each.cwd) ? process.cwd() : each.cwd
    const { context, ...rest } = verdictOf(hook.event, await run(dialect, hook, stdin, cwd))
    for (const [name, value] of Object.entries(rest)) verdict[name] ??= value
    verdict.context = [verdict.context, context].filter(Boolean).join("\n") || undefined
    if (verdict.block || hook.input === "own") break
  }
  if (verdict.block && hook.event === "Stop" && dialect !== "claude" && dialect !== "codex") {
    verdict.block = STOP_FEEDBACK + verdict.block
  }
  return verdict
}

// ---- From a verdict to an agent's answer.

const denial = (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason })

// Claude Code's own form, which Codex takes too. An agent that cannot ask denies instead.
function nested(event, { block, ask, halt, context }, canAsk) {
  const specific = { hookEventName: event, additionalContext: context }
  if (event === "PreToolUse" && (block || ask || halt)) {
    const asks = canAsk && !block && !halt
    return { hookSpecificOutput: { ...specific, ...denial(block ?? halt ?? ask), permissionDecision: asks ? "ask" : "deny" } }
  }
  return {
    ...(block && event !== "SessionStart" && { decision: "block", reason: block }),
    ...(halt && { continue: false, stopReason: halt }),
    ...(context && event !== "Stop" && { hookSpecificOutput: specific }),
  }
}

const answers = {
  claude(event, verdict) {
    const own = nested(event, verdict, true)
    // What is not translated is Claude Code's anyway, such as an approval or a changed input.
    const { additionalContext, additional_context, permissionDecision, permissionDecisionReason, ...kept } = verdict.json ?? {}
    const specific = { ...kept.hookSpecificOutput, ...own.hookSpecificOutput }
    const warning = verdict.failure ?? (event === "SessionStart" ? verdict.block : undefined)
    return {
      ...kept,
      ...own,
      ...(Object.keys(specific).length > 0 && { hookSpecificOutput: specific }),
      ...(warning && { systemMessage: warning }),
    }
  },

  codex: (event, verdict) => nested(event, verdict, false),

  gemini(event, { block, ask, halt, context }) {
    // A block after a tool would replace its result, which Claude Code keeps.
    const isFeedback = event === "PostToolUse"
    const reason = event === "PreToolUse" ? (block ?? ask) : block
    const added = isFeedback ? [context, block].filter(Boolean).join("\n") : context
    return {
      ...(reason && !isFeedback && event !== "SessionStart" && { decision: "block", reason }),
      ...(halt && { continue: false, stopReason: halt }),
      ...(added && { hookSpecificOutput: { additionalContext: added } }),
    }
  },

  // Copilot CLI reads most of this at the top, and VS Code reads it nested.
  copilot(event, verdict) {
    if (event === "PostToolUse") {
      verdict = { context: [verdict.context, verdict.block].filter(Boolean).join("\n") || undefined, halt: verdict.halt }
    }
    // VS Code documents no decision on a prompt, and only the end of the turn.
    if (event === "UserPromptSubmit" && verdict.block && !process.env.COPILOT_PROJECT_DIR) {
      verdict = { ...verdict, halt: verdict.block }
    }
    const answer = nested(event, verdict, true)
    const { permissionDecision, permissionDecisionReason } = answer.hookSpecificOutput ?? {}
    if (event === "Stop" && verdict.block) {
      answer.hookSpecificOutput = { hookEventName: event, decision: "block", reason: verdict.block }
    }
    return { ...answer, permissionDecision, permissionDecisionReason, additionalContext: event === "PreToolUse" ? undefined : verdict.context }
  },

  cursor(event, { block, ask, halt, context }) {
    const reason = block ?? halt ?? ask
    switch (event) {
      case "PreToolUse":
        return reason ? { permission: "deny", user_message: reason, agent_message: reason } : {}
      case "UserPromptSubmit":
        return { continue: !reason, user_message: reason }
      case "Stop":
        return { followup_message: block }
    }
    return { additional_context: [context, event === "PostToolUse" && block].filter(Boolean).join("\n") || undefined }
  },
}

// Gives the hooks after this one the fields that Copilot CLI names differently.
function suppliedPaths(input) {
  const fields = input.tool_input
  if (!/^(Read|Write|Edit)$/.test(toolName("copilot", input)) || typeof fields?.path !== "string") {
    return {}
  }
  return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: withClaudesFields(fields, input.cwd ?? process.cwd()) } }
}

// ---- Started by an agent's line.

const definitionOf = (id) => require(path.join(__dirname, `${id}.cjs`))

// Copilot CLI and Cursor also run Claude Code's lines. Their variables alone would mislead, since an agent inside another inherits them.
function borrowerOf(input) {
  if (process.env.COPILOT_PROJECT_DIR && input.timestamp !== undefined) return "copilot"
  if (input.cursor_version !== undefined) return "cursor"
  return undefined
}

// A guard of the shell holds for Copilot CLI too, unless that has a line of its own for it.
function guardsBorrower(borrower, hook, id) {
  if (borrower !== "copilot" || hook.input !== "own") {
    return false
  }
  const own = path.join(process.env.COPILOT_PROJECT_DIR, ".github", "hooks", "petgen.json")
  const name = id.replace(/[0-9a-f]+$/, "")
  return !fs.existsSync(own) || !new RegExp(` ${name}[0-9a-f]{8}\\b`).test(fs.readFileSync(own, "utf8"))
}

async function answerTo(dialect, id, stdin) {
  const hook = definitionOf(id)
  const input = parseObject(stdin.replace(/^\uFEFF/, "")) ?? {}
  const borrower = dialect === "claude" ? borrowerOf(input) : undefined
  if (borrower && !guardsBorrower(borrower, hook, id)) {
    return {}
  }
  if (hook.copied && dialect === "copilot" && borrowerOf(input) === "copilot") {
    return {} // this line is for VS Code
  }
  if (hook.input === "untouched") {
    return run(dialect, hook, stdin, process.cwd())
  }
  const reader = borrower ?? dialect
  const verdict = hook.input === "paths" ? {} : await judge(reader, hook, input)
  const answer = JSON.stringify(hook.input === "paths" ? suppliedPaths(input) : answers[reader](hook.event, verdict))
  // A script that gets the agent's own input may answer in the agent's own way too.
  const isOwn = hook.input === "own" && verdict.json && !verdict.block
  return { stdout: isOwn ? JSON.stringify(verdict.json) : answer === "{}" ? "" : answer, stderr: verdict.failure }
}

async function main() {
  // Under node -e there is no script's name before the arguments.
  const [dialect, id] = process.argv.slice(require.main === module ? 2 : 1)
  try {
    const { code, stdout, stderr } = await answerTo(dialect, id, fs.readFileSync(0, "utf8"))
    // Writing to the streams would load them, which takes longer than all of the above.
    if (stdout) writeAll(1, stdout)
    if (stderr) writeAll(2, stderr)
    process.exitCode = code === null ? 1 : code
  } catch (error) {
    writeAll(2, `petgen's hook ${id} could not run: ${error.message}\n`)
  }
}

function writeAll(descriptor, text) {
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(fs.writeSync(descriptor, rest))
    } catch (error) {
      if (error.code !== "EAGAIN") return
    }
  }
}

// ---- Loaded by OpenCode, which has plugins in place of hooks.

// Returns the functions that both of its versions need. isChild tells a subagent's session, which gets no hook of the session's own.
function openCodeSteps(hook, cwd, isChild) {
  const judged = async (event, session_id, input) => {
    if (hook.event !== event || (!isForTools(event) && (await isChild(session_id)))) return {}
    return judge("opencode", hook, { session_id, cwd, ...input }).catch(() => ({}))
  }
  const started = new Map()
  const continued = new Set()
  // Nothing can be added before a tool, so such context waits for the call's result.
  const waiting = new Map()
  return {
    // OpenCode asks before each request, and the command runs once.
    async startContext(session) {
      if (!started.has(session)) started.set(session, judged("SessionStart", session, {}))
      return (await started.get(session)).context
    },
    async promptContext(session, prompt) {
      const { block, halt, context } = await judged("UserPromptSubmit", session, { prompt })
      if (block || halt) throw new Error(block ?? halt)
      return context
    },
    async beforeTool(session, call, tool_name, tool_input) {
      const { block, ask, halt, context } = await judged("PreToolUse", session, { tool_name, tool_input })
      if (block || ask || halt) throw new Error(block ?? halt ?? ask)
      if (context) waiting.set(call, context)
    },
    async toolContext(session, call, tool_name, tool_input, tool_response) {
      const earlier = waiting.get(call)
      waiting.delete(call)
      const { block, context } = await judged("PostToolUse", session, { tool_name, tool_input, tool_response })
      return [earlier, context, block].filter(Boolean).join("\n")
    },
    async reasonToGoOn(session) {
      const { block } = await judged("Stop", session, { stop_hook_active: continued.delete(session) })
      if (block) continued.add(session)
      return block
    },
  }
}

function openCodeOne(hook, { client, directory }) {
  const isChild = async (id) => Boolean((await client.session.get({ path: { id } }).catch(() => null))?.data?.parentID)
  const steps = openCodeSteps(hook, directory, isChild)
  return {
    async "experimental.chat.system.transform"({ sessionID }, output) {
      const context = sessionID && (await steps.startContext(sessionID))
      if (context) output.system.push(context)
    },
    async "chat.message"({ sessionID }, output) {
      const part = output.parts.find((part) => part.type === "text" && !part.synthetic)
      const context = part && (await steps.promptContext(sessionID, part.text))
      if (context) part.text += `\n\n${context}`
    },
    "tool.execute.before": ({ sessionID, callID, tool }, output) => steps.beforeTool(sessionID, callID, tool, output.args),
    async "tool.execute.after"({ sessionID, callID, tool, args }, output) {
      const context = await steps.toolContext(sessionID, callID, tool, args, output?.output)
      if (context && Array.isArray(output.content)) output.content.push({ type: "text", text: context })
      else if (context) output.output += `\n\n${context}`
    },
    async event({ event }) {
      const id = event.type === "session.idle" && event.properties.sessionID
      const text = id && (await steps.reasonToGoOn(id))
      if (text) await client.session.prompt({ path: { id }, body: { parts: [{ type: "text", text, synthetic: true }] } })
    },
  }
}

async function openCodeTwo(hook, ctx) {
  const isChild = async (sessionID) => {
    const session = await ctx.session.get({ sessionID }).catch(() => null)
    return Boolean(session?.parentID)
  }
  const steps = openCodeSteps(hook, ctx.location.directory, isChild)
  const register = {
    SessionStart: () =>
      ctx.session.hook("context", async (event) => {
        const text = await steps.startContext(event.sessionID)
        if (text) event.system.push({ type: "text", text })
      }),
    UserPromptSubmit: () =>
      ctx.session.hook("prompt", async (event) => {
        const context = await steps.promptContext(event.sessionID, event.prompt.text)
        if (context) event.prompt.text += `\n\n${context}`
      }),
    async PreToolUse() {
      await ctx.tool.hook("execute.before", (event) => steps.beforeTool(event.sessionID, event.id, event.tool, event.input))
      await register.PostToolUse()
    },
    PostToolUse: () =>
      ctx.tool.hook("execute.after", async (event) => {
        const text = event.result && (await steps.toolContext(event.sessionID, event.id, event.tool, event.input, event.result.content))
        if (!text) return
        const { content } = event.result
        event.result = { ...event.result, content: Array.isArray(content) ? [...content, { type: "text", text }] : `${content ?? ""}\n\n${text}` }
      }),
    Stop: () =>
      ctx.session.hook("experimental.idle", async ({ sessionID }) => {
        const text = await steps.reasonToGoOn(sessionID)
        if (text) await ctx.session.synthetic({ sessionID, text })
      }),
  }
  await register[hook.event]()
}

function openCodePlugin(id) {
  const hook = definitionOf(id)
  return {
    id: `petgen-${id}`,
    server: async (ctx) => openCodeOne(hook, ctx),
    // Version 1 calls this too, without these hooks.
    setup: async (ctx) => (ctx.tool?.hook && ctx.session?.hook ? openCodeTwo(hook, ctx) : undefined),
  }
}

module.exports = { main, openCodePlugin, readPatch }
if (require.main === module) main()
