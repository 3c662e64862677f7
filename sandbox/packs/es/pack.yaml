name: Spanish
code: es
model_written: true
