# shellcheck shell=bash
# Completion for weir. It reads the command's own help, and so is never out of date. Where it offers
# nothing, bash completes the names of files.

_weir() {
  local weir=${1/#\~/$HOME} word=$2 previous=$3 offers=
  if ((COMP_CWORD == 1)); then
    offers="--help --version $("$weir" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $word == -* ]]; then
    offers=$("$weir" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n 's/^  \(-.,\)\?\(--[a-z-]\+\).*/\2/p')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    offers=$("$weir" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n "s/^  $previous [^ {]*{\([a-zA-Z,]*\)}.*/\1/p" | tr , ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}

complete -o default -F _weir weir
