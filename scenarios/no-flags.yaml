description: Leaves all three flags out. A good client reads an absent flag as false.
tags: [capabilities]
expect: answer
exercises: send
card:
  capabilities: {}
