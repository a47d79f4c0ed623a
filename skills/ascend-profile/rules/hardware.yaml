# Dense peak TFLOPS by chip and dtype. A profile does not record its chip, so the user names it.
# The 910B figures are those of msAgent's operator-MFU skill. Published figures differ, and none is
# given for float32, so check them against your own data sheet.
peaks:
  910B1: {float16: 378.88, bfloat16: 378.88}
  910B2: {float16: 353.89, bfloat16: 353.89}
  910B3: {float16: 294.91, bfloat16: 294.91}
  910B4: {float16: 270, bfloat16: 270}

# Consecutive ranks that share a host.
ranks_per_node: 8
