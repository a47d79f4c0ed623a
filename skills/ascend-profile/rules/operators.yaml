# Operator types by what they do. A version suffix, as in MatMulV3, is ignored.
matmul: [MatMul, BatchMatMul, QuantBatchMatmul, WeightQuantBatchMatmul, Gemm]
grouped_matmul: [GroupedMatmul]
inference_attention: [FusedInferAttentionScore]
attention: [FlashAttentionScore, PromptFlashAttention]
attention_backward: [FlashAttentionScoreGrad]
conversion: [TransData, Transpose, Cast]

# Kernels that move data between ranks, and so wait for them. These are patterns, in any case, for the
# type, or for the name where there is no type. A matmul that is fused with a collective is compute.
communication:
  # Collectives
  - hcom*
  - "*nccl*"
  - rccl*
  - "*cross_device_reduce*"
  - alltoall
  - alltoallv
  # The exchange of tokens between experts
  - "*MoeDistribute*"
  - "*DistributeBarrier*"
  - "*MoeDispatchNormal*"
  - "*MoeCombineNormal*"
  - "*NotifyDispatch*"
  - "*deep_ep::*dispatch*"
  - "*deep_ep::*combine*"
