# Never written.
