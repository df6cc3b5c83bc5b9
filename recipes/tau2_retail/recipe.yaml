# The benchmark's tools enforce nearly every rule themselves, so nearly every decline is one that
# an error gives away. The default cap on those would leave almost none.
declined: 0.15
caps: {revealed: 0.45}
requests: {cancel_for_friend: 0.2, lowest_price: 0.5, variants_available: 0.5}
rules: {own_account: 0.3}
