name: English
code: en
