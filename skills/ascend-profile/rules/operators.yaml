# Operator types by what they do. A version suffix, as in MatMulV3, is ignored.
matmul: [MatMul, BatchMatMul, QuantBatchMatmul, WeightQuantBatchMatmul, Gemm]
attention: [FlashAttentionScore, PromptFlashAttention]
attention_backward: [FlashAttentionScoreGrad]
conversion: [TransData, Transpose, Cast]
