name: chain
description: Finds things
steps:
  - scout
  - fixer
