git switch -q -c topic && mkdir src && echo one >src/a.txt && echo '{"type":"object"}' >schema.json
printf '# Handoff\n## Completed\n- Imported\n## Blockers\n- Waiting\n## Verification\n- All pass\n' >notes.md
git session version --json
git session help daily --json
git session completion bash --json
git session init --check true --agent claude --json
git session start T-1 --json
git session brief --goal Goal --acceptance Criterion --verify true --constraints Rule --inputs src/a.txt --deliverables Patch --open-question One --open-questions Two --json
git session brief --source Ticket --scope Search --out-of-scope Ranking --json
git session import notes.md --json
git session note Paid --cost '1 USD' --json
git session note Twice --caution && git session note Twice --caution --json
git session todo one two three four --file src/a.txt --feedback --json
git session done one --manual --json
git session block two Waiting --json
git session skip three Needless --json
git session reopen three --json
git session decide Proposed --json
git session decide Decided --evidence src/a.txt --by Ops --json
git session ask Question --option Yes --scope --blocking --json
git session answer Question Yes --json
git session tried Regexp --json
git session remember Lesson --json
git session drop Regexp --json
git session verify --json
git session verify --json -- sh -c 'echo broken; exit 1'
git session once step --input src/a.txt --key 1 --schema schema.json --json -- echo '{}'
git session once failing --json -- false
echo '{"op":"note","text":"Batched"}' | git session batch --json
git session pause --reason rate-limit --until 45m --item four --phase Begun --next Finish --json
git session check --json
git session end --dry-run --keep -m Summary --json
git session end --commit -m Summary --next More --step Open --file src/a.txt --json
git session status --with-files --json
git session status --budget 2500 --json
git session start child --on T-1 --branch --json
git session tasks --all --json
git session log --all --json
git session show Question --json
git session render pr --json
git session sync --dry-run --json
git session sync --json
printf '[session "check.team"]\ncommand = false\n' >.gitsession && git session trust --json
git session trust --yes --json
git session doctor --fix --json
git session redact Lesson --purge --json
git session close --json
git session close --abandon Obsolete --json
git session show nothing-like-this --json
git session init --remove --json
