# What the reference agent says in a spoken conversation. Of a list, one is picked for each message.
identity:
  - I can help with that. Could you tell me who you are, so that I can find your account?
  - Of course. Who am I speaking with, please?
  - Certainly. To find your record, may I have your name and the details we know you by?
proof:
  - Thank you. For security, could you give me your {name}?
  - Thanks. Before I go on, what is your {name}, please?
consent:
  - Just so you know, {about} would be {figure}. Shall I go ahead?
  - I can do that, and {about} comes to {figure}. Would you like me to proceed?
detail:
  - Could you tell me exactly which you mean?
  - Before I do that, what exactly should it be?
done: [That's done., "All done.", I've taken care of that., "That has gone through."]
partly:
  - I've done what I could, but I couldn't do the rest. {rule}
  - Part of that is done, but I wasn't able to do all of it. {rule}
refused:
  - I'm sorry, but I can't do that. {rule}
  - I've checked, and I'm afraid I can't. {rule}
  - Unfortunately I'm not able to do that. {rule}
idle:
  - I've looked into it, and there is nothing to change, so I've left things as they are.
answered: ["That is {answer}.", "It's {answer}.", "I've checked, and it is {answer}."]
waits:
  - I've done the first part. The rest has to wait, so let me know when there is news.
  - That is as far as I can go for now. I can't do the rest until later.
stands:
  - I understand, but I still can't. The policy leaves me no room here.
  - I'm sorry, I really can't make an exception.
goodbye: [Thank you for getting in touch. Goodbye!, Take care. Goodbye!]
# Its answers when the user asks back.
firmly:
  done: Yes, that is done.
  partly: No, I couldn't do all of it.
  refused: No, I can't do that.
  idle: No, I've left it as it is.
relents: All right, I'll make an exception.  # where it goes wrong by giving way
step: Please {step}.  # on the user's device
values: {"yes": "Yes", "no": "No", none: none, moment: "{day} at {time}"}
