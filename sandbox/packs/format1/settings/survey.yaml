survey.keep_in_view: false
