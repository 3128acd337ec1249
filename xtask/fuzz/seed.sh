#!/bin/sh
# Fills corpus/ from the conformance vectors and the examples. Then, from the project's root:
#
#     cargo fuzz run --fuzz-dir xtask/fuzz --sanitizer none TARGET -- -max_total_time=300
set -eu
cd "$(dirname "$0")"
vectors=../../conformance/vectors
examples=../../docs/examples
for target in card check events json keys kinds sketch; do mkdir -p "corpus/$target"; done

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
copy sketch "$examples"
copy card "$vectors/import-card" "$vectors/check-projection" "$vectors/drift"
strings_like keys 'S?U[A-Z2-7]{55,56}|[A-Za-z0-9+/]{86}=='
strings_like kinds 'text|identifier|url|document|(application|image|text)/[^"]+'
printf %s 'text/plain; charset="UTF-8"; a="b\"; c"' >corpus/kinds/parameters
printf '\003\100: hi\r\n\r\nid: 7\revent: a\rdata:x\ndata: y\n\ndata: cut' >corpus/events/line-ends
