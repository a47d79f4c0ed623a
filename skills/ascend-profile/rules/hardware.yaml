# Dense peak TFLOPS by chip and dtype. A profile does not record its chip, so the user names it.
# float16 and bfloat16 are from msAgent's operator-MFU skill. float32 and int8 are from Ascend/msmodeling
# (tensor_cast/device.py), whose 376T, 313T and 280T devices are taken for 910B2, B3 and B4. It has no
# 910B1, so those two are the 910B2's, scaled as float16 is. Published figures differ: check your data sheet.
peaks:
  910B1: {float16: 378.88, bfloat16: 378.88, float32: 106.5, int8: 805}
  910B2: {float16: 353.89, bfloat16: 353.89, float32: 99.5, int8: 752}
  910B3: {float16: 294.91, bfloat16: 294.91, float32: 83, int8: 626}
  910B4: {float16: 270, bfloat16: 270, float32: 75, int8: 560}

# Consecutive ranks that share a host.
ranks_per_node: 8
