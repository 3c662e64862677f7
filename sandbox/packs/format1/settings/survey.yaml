survey.keep_in_view: false
survey.weigh: separately
survey.sharpen: true
survey.temper: 1
survey.balance: false
survey.luck: shared
