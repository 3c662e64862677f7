# The blocks that every study has come first, so that keys inside them are filled. This file is read before the others.
language: format1
model: {}
memory: {}
population: {}
remedies: {}
