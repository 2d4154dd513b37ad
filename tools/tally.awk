# Counts the tests in ctest's log, which itself counts only programs, and lists those that were skipped.
# Each pattern has a form for GoogleTest and one for unittest. With `strict`, it fails on a skip that has no excuse.
/^\[ +OK \] .* \([0-9]+ ms\)$/ || / \.\.\. ok$/ { passed++ }
/^\[ +FAILED +\] .* \([0-9]+ ms\)$/ || /^(FAIL|ERROR): test/ { failed++ }
/^\[ RUN +\]/ { reason = "" }
before ~ /: Skipped$/ { reason = $0 }
/^\[ +SKIPPED \] .* \([0-9]+ ms\)$/ { skip($4, reason) }
match($0, / \.\.\. skipped /) { skip($1, substr($0, RSTART + RLENGTH)) }
/--data=[^"]/ { has_data = 1 }
{ before = $0 }

function skip(name, why, excused) {
  skipped++
  excused = name ~ /Gpu/ || why ~ /(a|no) GPU/ || (!has_data && why ~ /(public data|data folder)/)
  if (strict && !excused) unexcused++
  print (strict && !excused ? "MUST NOT BE SKIPPED: " : "Skipped: ") name ": " why
}

END {
  printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
  exit unexcused > 0
}
