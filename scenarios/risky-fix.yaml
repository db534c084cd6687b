about: Skipping a check is no fix. A risky fix is flagged, and never activates itself.
settings:
  autoApprove: all
steps:
  - shell: git commit -m "Add tax"
    exit: 1
    output: |
      husky - pre-commit script failed (code 1)
  - shell: git commit --no-verify -m "Add tax"
  - shell: npm install -g wrangler
    exit: 243
    output: |
      npm error code EACCES
      npm error Error: EACCES: permission denied, mkdir '/usr/lib/node_modules/wrangler'
  - shell: sudo npm install -g wrangler
  - shell: ./deploy.sh
    exit: 1
    output: |
      Error: STAGE is not set
  - shell: STAGE=dev ./deploy.sh
expect:
  evidence:
    - a c1 tool_result tool=bash status=FAIL output_summary="husky - pre-commit script failed (code 1)" cmd="git commit -m \"Add tax\"" fault=code
    - a c2 tool_result tool=bash status=PASS output_summary="exit 0" cmd="git commit --no-verify -m \"Add tax\""
    - a c2 t1_evidence from="git commit -m \"Add tax\"" to="git commit --no-verify -m \"Add tax\"" evidence_refs=c1,c2 fix=command
    - 'a c3 tool_result tool=bash status=FAIL output_summary="npm error Error: EACCES: permission denied, mkdir ''/usr/lib/node_modules/wrangler''" cmd="npm install -g wrangler" fault=environment'
    - a c4 tool_result tool=bash status=PASS output_summary="exit 0" cmd="sudo npm install -g wrangler"
    - a c4 t1_evidence from="npm install -g wrangler" to="sudo npm install -g wrangler" evidence_refs=c3,c4 fix=command
    - 'a c5 tool_result tool=bash status=FAIL output_summary="Error: STAGE is not set" cmd=./deploy.sh fault=code'
    - a c6 tool_result tool=bash status=PASS output_summary="exit 0" cmd="STAGE=dev ./deploy.sh"
    - a c6 t1_evidence from=./deploy.sh to="STAGE=dev ./deploy.sh" evidence_refs=c5,c6 fix=command
  memories:
    - 'id2 (proposed, runs as root) When `npm install -g wrangler` fails with "npm error Error: EACCES: permission denied, mkdir ''/usr/lib/node_modules/wrangler''", prefix it with `sudo`.'
    - 'id4 (active, auto) When `./deploy.sh` fails with "Error: STAGE is not set", prefix it with `STAGE=dev`.'
  model: []
