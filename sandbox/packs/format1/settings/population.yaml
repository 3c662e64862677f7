population.encoding: guess
population.clean: false
