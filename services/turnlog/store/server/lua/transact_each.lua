#!lua flags=allow-oom
-- Runs several transactions, each of which stands or falls by itself. Like one, it runs on a full server.
-- ARGV: each transaction as the number of its arguments, and then those.
-- Returns each one's answer, or its error.
local answers, at = {}, 1
while at <= #ARGV do
  local last = at + ARGV[at]
  local ran, answer = pcall(transact, at + 1, last)
  answers[#answers + 1] = (ran or type(answer) == "table") and answer or {err = answer}
  at = last + 1
end
return answers
