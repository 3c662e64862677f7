name: German
code: de
model_written: true
