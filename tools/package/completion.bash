# shellcheck shell=bash
# Bash completion for bladerow. It reads the program's own help, so it cannot fall behind.

_bladerow() {
  local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} choices="" help value
  COMPREPLY=()
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    choices="$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }') --help --version"
  else
    help=$("$program" "$command" --help 2>/dev/null) || return 0
    # What the option before takes: a placeholder in capitals, or words joined by bars.
    value=$(awk -v option="$before" '/^  --/ && $1 == option && $0 ~ /^  [^ ]+ [^ ]/ { print $2 }' <<<"$help")
    if [[ $value == *"|"* ]]; then
      choices=${value//|/ }
    elif [[ -z $value && $word == -* ]]; then
      choices=$(awk '/^  --/ { print $1 }' <<<"$help")
    elif [[ $command == init && (-z $value || $value == EXAMPLE) ]]; then
      choices=$("$program" init | awk '/^  [a-z]/ { print $1 }')
    fi
  fi
  # With no choices bash falls back on file names.
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _bladerow bladerow
