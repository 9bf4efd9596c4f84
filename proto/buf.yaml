version: v2
lint:
  use: [STANDARD]
  # The service was released under its name.
  except: [SERVICE_SUFFIX]
breaking:
  use: [FILE]
