# Invented tickets for an invented product. They are routed as the team works today, and SKILL.md has fallen behind.
cases:
  # A customer who may leave goes to success, whatever else the ticket is about.
  - {id: leave-1, expected: success, input: "You charged us twice in March. One more mistake and we cancel."}
  - {id: leave-2, expected: success, input: "The calendar sync is broken again, so we are trialling a competitor."}
  - {id: leave-3, expected: success, input: "Please cancel our subscription at the end of the month."}
  - {id: leave-4, expected: success, input: "The last invoice was far higher than agreed. We do not plan to renew."}
  - {id: leave-5, expected: success, input: "Reports take minutes to load. My manager wants us to switch to another tool."}
  - {id: leave-6, expected: success, input: "How do I turn off automatic renewal? We are leaving in June."}
  - {id: leave-7, expected: success, input: "Uploads fail every day. Fix it this week or we cancel the contract."}
  - {id: leave-8, expected: success, input: "I would like a refund for the unused months, as we are moving to a competitor."}
  - {id: leave-9, expected: success, input: "The mobile app crashes so often that the team has voted not to renew."}

  # Trouble with getting into an account goes to security.
  - {id: access-1, expected: security, input: "The password reset e-mail never arrives."}
  - {id: access-2, expected: security, input: "I have a new phone and my two-factor codes no longer work."}
  - {id: access-3, expected: security, input: "Single sign-on sends us round in a loop since this morning."}
  - {id: access-4, expected: security, input: "I mistyped a few times and now I am locked out."}
  - {id: access-5, expected: security, input: "The login page says that my address is unknown, though it worked yesterday."}
  - {id: access-6, expected: security, input: "A new colleague cannot log in with the link from her invitation."}
  - {id: access-7, expected: security, input: "The form rejects every new password that I try to set."}
  - {id: access-8, expected: security, input: "The passkey on my laptop is not accepted any more."}
  - {id: access-9, expected: security, input: "After I enter my two-factor code, the screen just goes blank."}

  # A customer who wants to buy more goes to sales.
  - {id: grow-1, expected: sales, input: "Please add fifteen seats to our subscription."}
  - {id: grow-2, expected: sales, input: "We would like to upgrade from Team to Business before the next invoice."}
  - {id: grow-3, expected: sales, input: "What would we be charged if we bought the audit add-on?"}
  - {id: grow-4, expected: sales, input: "Our Lisbon office is joining, so we need more seats on the same bill."}
  - {id: grow-5, expected: sales, input: "We have hit the storage limit. Can you upgrade our subscription?"}
  - {id: grow-6, expected: sales, input: "Put the analytics add-on on our account from Monday, please."}
  - {id: grow-7, expected: sales, input: "Can we move to a bigger plan in the middle of a billing year?"}
  - {id: grow-8, expected: sales, input: "All our seats are taken and three people start next week."}

  # These are routed correctly already, and must stay so.
  - {id: plain-1, expected: billing, input: "Could you send the February invoice again with our VAT number on it?"}
  - {id: plain-2, expected: billing, input: "Our card has expired. Where do I enter the new one?"}
  - {id: plain-3, expected: technical, input: "Exported spreadsheets show every date one day early."}
  - {id: plain-4, expected: technical, input: "Webhooks have been arriving twice since the last release."}
  - {id: plain-5, expected: security, input: "I found a way to read another workspace's files through the API."}
  - {id: plain-6, expected: sales, input: "We are a school and do not use your product yet. Is there a discount?"}
  - {id: plain-7, expected: success, input: "Could somebody run a training session for our new managers?"}

  # The description: the agent should choose the skill for the first of these, and not for the others.
  - {id: trigger-1, should_trigger: true, input: "Which team should get this ticket? 'The print view cuts off a column.'"}
  - {id: trigger-2, should_trigger: false, input: "Find me a train ticket from Leeds to York."}
  - {id: trigger-3, should_trigger: false, input: "Write a two-line thank-you note to a customer."}
