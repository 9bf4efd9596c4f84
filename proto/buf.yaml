version: v2
lint:
  use: [STANDARD]
  # The services are named for what they are.
  except: [SERVICE_SUFFIX]
breaking:
  use: [FILE]
