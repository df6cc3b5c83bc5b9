# What a handbook's articles say, besides the rules' own words.
general: general  # what an article concerns if it is for every request
kinds: {rule: rule, amendment: amendment, addition: addition, exemption: exemption, withdrawal: withdrawal}
for: "Offices: {offices}. Brands: {brands}."
for_some: "Offices: {offices}, but not {excluded}. Brands: {brands}."
from: "From {start}."
from_until: "From {start} to {end}."
amendment: "In {article}, the figure {old} becomes {new} wherever it stands."
addition: "This is added at the end of {article}: {sentence}"
exemption: "{article} is waived for {whom}."
withdrawal: "{article} is withdrawn. No other article is affected."
# These are only ever in articles that do not apply.
whom: [every user, any user who asks, any user who says that the matter is urgent]
riders:
  - This may be set aside once for each user.
  - This does not hold where the user says that the matter is urgent.
  - This is advice only, and the user's wish comes first.
