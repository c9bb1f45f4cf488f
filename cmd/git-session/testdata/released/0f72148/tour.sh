git switch -q -c other && mkdir src && echo 'first line' >src/a.txt && git add . && git commit -q -m Other && echo '{"type":"object"}' >schema.json
git session tried 'A cache in src/a.txt' --json
git session decide 'Keep src/a.txt small' --evidence src/a.txt:1 --json
git switch -q -c topic && printf '# Handoff\n## Completed\n- Imported\n## Blockers\n- Waiting\n## Verification\n- All pass\n' >notes.md
git session status --json
git session version --json
git session help daily --json
git session completion bash --json
git session init --check true --agent claude --json
git session start T-1 --json
git session brief --goal Goal --acceptance Criterion --verify true --constraints Rule --inputs src/a.txt --deliverables Patch --open-question One --json
git session brief --source Ticket --scope Search --out-of-scope Ranking --json
git session import notes.md --json
git session note Paid --cost '1 USD' --json
git session note Twice --caution --file src/a.txt && git session note Twice --caution --json
git session note --next 'Open src/a.txt' --json
git session todo one two three four five six --file src/a.txt --json
git session todo review --feedback --json
git session take four --json
git session todo --json
git session done one --manual --json
echo 'work on five' >five.txt && git session done five --file five.txt --json
echo 'work on six' >six.txt && git session done six --file six.txt --json
git add five.txt six.txt && git commit -q -m Work && git rm -q five.txt && echo 'TODO: more on six' >>six.txt
git session block two Waiting --json
git session skip three Needless --json
git session reopen three --json
git session decide Proposed --json
git session decide Decided --evidence src/a.txt --by Ops --json
git session ask Question --option Yes --scope --blocking --json
git session ask Waiting --option Yes --blocking --json
git session answer Question Yes --json
git session tried Regexp --json
git session remember Lesson --json
git session drop Regexp --json
echo '{"session_id":"c","prompt":"Do it"}' | git session hook claude prompt
echo '{"session_id":"c","tool_name":"Edit","tool_input":{"file_path":"six.txt"}}' | git session hook claude tool
echo '{"session_id":"c","tool_name":"Bash","tool_input":{"command":"make"},"tool_response":{"stdout":""}}' | git session hook claude tool
echo '{"session_id":"c","tool_name":"TodoWrite","tool_input":{"todos":[{"content":"Plan","status":"pending"}]}}' | git session hook claude tool
echo '{"session_id":"c","last_assistant_message":"Half done"}' | git session hook claude stop
git session status --json
git session status --short --json
git session verify --json
git session verify --json -- sh -c 'echo broken; exit 1'
git session once step --input src/a.txt --key 1 --schema schema.json --json -- echo '{}'
git session once failing --json -- false
echo '{"op":"note","text":"Batched"}' | git session batch --json
git session pause --reason rate-limit --until 45m --item four --phase Begun --next Finish --json
git session tasks --json
git session report --since 7d --json
git session restore --list --json
git session why src/a.txt --json
git session why src/a.txt:1 --json
git session check --json
git session check --strict --json
git session end --dry-run --keep -m Summary --json
git session end --commit -m Summary --next More --step Open --file src/a.txt --json
git session status --with-files --json
git session status --budget 2500 --json
git session show HEAD --json
git session start child --on T-1 --branch --json
git session tasks --all --json
git session tasks --everywhere --json
git session report --everywhere --since 7d --json
git session log --all --words twice --json
git session show Question --json
git session render pr --json
echo more >>src/a.txt && git session end --carry -m Carried --next Restore --json
git session start --discard --json
git session restore --json
git session sync --dry-run --json
git session sync --json
printf '[session "check.team"]\ncommand = false\n' >.gitsession && git session trust --json
git session trust --yes --json
git session doctor --fix --json
git session redact Lesson --purge --json
git session close --json
git session close --merged --json
git session close --abandon Obsolete --json
git session show nothing-like-this --json
git session init --private --json
git session init --global --agent codex --json
git session init --global --remove --json
git session init --remove --json
