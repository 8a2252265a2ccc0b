# What `launch ssh` runs on a host, until there is a binary to take over. It asks before each
# thing that it reads, so that no reader's buffer takes what is meant for the next.
say() { printf '\ngamesweep-says %s\n' "$*"; }
fail() { printf '%s\n' "$*" >&2; exit 1; }

# What came on standard error before this, such as a banner, is no cause of a later failure.
echo gamesweep: >&2
say system "$(uname -sm)"
IFS= read -r folder && read -r binary size || exit 1
folder=$folder/hosts/$(uname -n | tr -cd 'A-Za-z0-9._-')

if [ "$binary" = stop ]; then
    binary=gamesweep
    [ -x "$folder/$binary" ] || { say done no worker was running; exit 0; }
fi
umask 077
mkdir -p "$folder" && cd "$folder" || exit 1
[ -O . ] || fail "$PWD belongs to another user; choose another --dir"

is_whole() { [ -f "$1" ] && [ "$(wc -c < "$1")" -eq "$size" ]; }
if [ "$size" ] && ! is_whole "$binary"; then
    trap 'rm -f "partial-$$"' EXIT
    say copy
    head -c "$size" > "partial-$$" && is_whole "partial-$$" || fail "cannot copy the binary to $PWD"
    chmod 700 "partial-$$" && mv -f "partial-$$" "$binary" || exit 1
fi
if [ "$size" ] && ! "./$binary" --version < /dev/null > /dev/null; then
    rm -f "$binary"
    trap 'rm -f "probe-$$"' EXIT
    echo '#!/bin/sh' > "probe-$$" && chmod 700 "probe-$$" || exit 1
    "./probe-$$" 2> /dev/null ||
        fail "gamesweep: no program may run from $PWD (it is mounted noexec); choose another --dir"
    fail "the binary does not run here; give --binary the static one from a release archive"
fi
exec "./$binary" launch here
