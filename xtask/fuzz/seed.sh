#!/bin/sh
# Fills corpus/ from the conformance vectors and the examples. Then, from the project's root:
#
#     cargo fuzz run --fuzz-dir xtask/fuzz --sanitizer none TARGET -- -max_total_time=600
set -eu
cd "$(dirname "$0")"
vectors=../../conformance/vectors
examples=../../docs/examples
for target in card check events formats guard json keys kinds lock questions schemas sketch tools; do mkdir -p "corpus/$target"; done

# Copies the small files of some folders into a target's corpus.
copy() {
    target=$1
    shift
    find "$@" -type f -size -17 -exec cp {} "corpus/$target" \;
}

# Makes a seed of each distinct string in the documents that matches a pattern.
strings_like() {
    grep -rhoaE "\"($2)\"" "$vectors" "$examples" | tr -d '"' | sort -u | while read -r text; do
        printf %s "$text" >"corpus/$1/$(printf %s "$text" | cksum | tr ' ' -)"
    done
}

copy json "$vectors/canonical" "$examples"
copy check "$vectors/check" "$vectors/read" "$vectors/verify" "$examples"
copy formats "$vectors/check-projection" "$vectors/read-listing"
copy sketch "$examples"
copy questions "$examples"
copy tools ../../crates/cli/tests/cli/mcp
copy card "$vectors/import-card" "$vectors/check-projection" "$vectors/drift"
strings_like keys 'S?U[A-Z2-7]{55,56}|[A-Za-z0-9+/]{86}=='
strings_like kinds 'text|identifier|url|document|(application|image|text)/[^"]+'
printf %s 'text/plain; charset="UTF-8"; a="b\"; c"' >corpus/kinds/parameters
printf '\003\100: hi\r\n\r\nid: 7\revent: a\rdata:x\ndata: y\n\ndata: cut' >corpus/events/line-ends
printf '{"format": "agents-lock-v1", "agents": {"a": {"url": "https://a.example/a.json", "replaced": [], "requirements": {}, "descriptor": %s}}}' \
    "$(cat "$examples/tickets.json")" >corpus/lock/one-pin
printf %s '{"id": 1, "method": "tools/call", "params": {"name": "close_ticket", "arguments": {"ticket": 7, "reason": "fixed"}}}' >corpus/guard/tool
printf %s '[{"id": "a", "method": "SendMessage", "params": {"message": {"taskId": "", "metadata": {"offering": "review"}, "parts": [
    {"text": "Acme", "metadata": {"input": "party"}}, {"raw": "AAAA", "mediaType": "application/pdf"}, {"data": {"ticket": 7}}]}}}]' >corpus/guard/message
printf %s '[{"type": "number", "minimum": 1, "exclusiveMaximum": 9}, {"type": "integer", "minimum": 2, "maximum": 8, "multipleOf": 2}, 0, 1, 2, 8, 9, 1.5, null]' >corpus/schemas/numbers
printf %s '[{"anyOf": [{"type": "string", "maxLength": 3, "pattern": "^a"}, {"const": null}]}, {"oneOf": [{"enum": ["a", "ab"]}, {"not": {}}]}, "a", "b", "abcd", null]' >corpus/schemas/texts
printf %s '[{"properties": {"a": {"$ref": "#"}}, "required": ["a"], "items": {"type": "null"}}, {"type": ["object", "array"], "properties": {"a": {"$ref": "#"}},
    "required": ["a"], "additionalProperties": false, "items": false, "minItems": 0}, {}, {"a": []}, {"a": 1, "b": 1}, [], [1]]' >corpus/schemas/objects
printf %s '{"offering": "close_ticket", "inputs": {"ticket": 7, "reason": "fixed", "log": {"size": 9, "media_type": "text/plain"}}}' >corpus/questions/request
printf %s 'Summarise iOS contracts, closeTicket for ito@mail.example 合同审查 عَقْد ตรวจสัญญา' >corpus/questions/words
