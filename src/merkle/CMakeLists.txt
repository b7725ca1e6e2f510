# Templates over a hash, all in headers.
