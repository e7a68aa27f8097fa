name: scan-patch-summarize
description: Find exploitable vulnerabilities in this project, fix each with a minimal patch, and report what is left for a person to decide.
steps:
  - vulnerability-scanner
  - patch-generator
  - run-summarizer
