# The headings under which profiler releases print each field. Case, spaces and punctuation do not
# matter. A unit in the heading, such as (us) or (ms), is applied; without one, times are microseconds.

# kernel_details.csv and op_summary_*.csv
kernels:
  name: [Name, Op Name]
  op_type: [Type, OP Type]
  core: [Accelerator Core, Task Type]
  duration: [Duration, Task Duration]
  task_id: [Task ID]
  input_shapes: [Input Shapes]
  input_dtypes: [Input Data Types]
  input_formats: [Input Formats]
  output_shapes: [Output Shapes]
  output_formats: [Output Formats]
  hf32: [HF32 Eligible]

# step_trace_time.csv, cluster_step_trace_time.csv, and the same tables in the analysis databases
steps:
  step: [Step]
  row_type: [Type]
  index: [Index]
  computing: [Computing]
  communication: [Communication(Not Overlapped)]
  free: [Free]
  bubble: [Bubble]
