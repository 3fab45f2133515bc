description: Leaves all three flags out. A good client reads an absent flag as false.
section: "3.3.4"
expect: answer
exercises: send
card:
  capabilities: {}
