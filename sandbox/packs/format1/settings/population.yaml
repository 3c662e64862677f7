population.encoding: guess
population.clean: false
population.id: id
population.weight: weight
population.missing: []
