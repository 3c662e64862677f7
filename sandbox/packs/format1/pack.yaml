# The wording of format 1, with which its folders resume, replay and fork. Add to it, but never reword it.
name: English
code: en
extends: en
