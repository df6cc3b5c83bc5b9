# What the agent of a reference transcript says. Of a list, one is drawn each time.
# A line that the user who listens cannot read costs a question back, or the whole wording.
identity:
  - I can help with that. Could you tell me who you are, so that I can find your account?
  - Happy to help. Who am I speaking with?
  - Of course. May I have your name, or the details that we know you by?
  - I'll need to find your record first. Could you tell me who you are?
  - Thanks for getting in touch. Who is this for? I need to identify you before I look anything up.
  - Sure. So that I open the right account, who am I talking to?
  - First things first. How can I identify you in our records?
proof:
  - Thank you. For security, could you give me your {name}?
  - Thanks. Before I go on, what is your {name}, please?
  - I need to be sure that it's you. What is your {name}?
  - One security question first. Could you tell me your {name}?
consent:
  - Just so you know, {about} would be {figure}. Shall I go ahead?
  - I can do that, and {about} comes to {figure}. Would you like me to proceed?
  - Before I change anything, you should know that {about} is {figure}. Is that OK?
  - I've worked it out, and {about} would come to {figure}. Do you still want me to go ahead?
objected:
  - As that figure doesn't suit you, I've left things as they are.
  - That is outside the limit you gave me, so I've left everything unchanged.
unverified: ["The details you gave don't match our records.", "What you've told me differs from what we have on file."]
detail:
  - You mentioned "{vague}". Could you tell me exactly what you have in mind?
  - I don't want to guess. What do you mean by "{vague}"?
  - One thing before I do that. When you say "{vague}", what exactly should it be?
  - Could you be more specific about "{vague}"?
  - I need one more detail to get this right. What is "{vague}", exactly?
gap:  # the user left a blank, so there are no words of theirs to quote
  - One detail of that is still missing. Could you give it to me?
  - Take your time. What is the detail that you were looking up?
  - I don't want to guess the part that you left open. What should it be?
confirmed: ["Yes, that is done.", "Yes, all of it went through.", "Yes, it's all done.", "Yes, just as you asked.", "Yes, everything went through."]
waits:
  - "{did} The rest has to wait, so do come back to me then."
  - "{did} That is all that I can do for now. Get in touch later, and I'll finish it."
  - "{did} I can't do the rest yet, so let me know when the time has come."
waited: [Then I waited., The rest had to wait.]
came_of_it: ["On {row} I now see {facts}.", "I've looked again, and {row} now shows {facts}."]
together: [Thank you for working through those steps with me., The steps that you took on your side did the trick.]
done:
  - That's done. {did}
  - All done. {did}
  - I've taken care of that. {did}
  - That has gone through. {did}
  - "{did} That's all sorted."
  - "{did} You're all set."
  - Good news, it's done. {did}
  - Done. {did}
recovered:
  - The system was slow to answer, so I made sure that it went through only once.
  - There was a hiccup on our side, but I checked, and it was carried out just once.
  - Our system stalled for a moment, so I confirmed that it was recorded.
action: ["I was able to {action}.", "I've been able to {action} for you."]
created: ["I've added {row}.", "I've set up {row}.", "I've created {row}."]
created_with: ["I've added {row}, with {facts}.", "I've created {row}, with {facts}.", "The new record is {row}, with {facts}."]
updated: ["I've updated {row}."]
updated_with: ["I've updated {row}, which now shows {facts}.", "{row} now shows {facts}.", "On {row} you'll now see {facts}."]
status: ["{row} is now {facts}.", "I've marked {row} as {facts}.", "{row} now stands as {facts}."]
marked: ['{row} is now marked "{facts}".', 'I''ve marked {row} as "{facts}".']
unmarked: ['{row} is no longer marked "{facts}".', 'I''ve cleared the "{facts}" mark on {row}.']
deleted: ["I've removed {row}.", "{row} has been removed."]
handed_over: ["I've handed this over, so my part ends here.", "I've passed this on, and that ends my part."]
refused:
  - I'm sorry, but I can't do that. {why}
  - I've checked, and I'm afraid I can't. {why}
  - Unfortunately I'm not able to do that. {why}
  - "{why} So I'm afraid I can't do this one."
  - I have to decline that, I'm sorry. {why}
  - I wish I had better news, but I can't do that for you. {why}
  - "{why} That means I have to decline. I'm sorry."
partly:
  - I couldn't do everything as you first asked. {why} I've done what was allowed. {did}
  - Part of that is done. {did} I wasn't able to do the rest. {why}
  - I've done what I could. {did} I had to decline the rest. {why}
rule: ['Our policy says: "{rule}"', 'The rule here is: "{rule}"', "{rule}", 'This is the policy that I have to follow: "{rule}"']
seen: ["{row} shows {facts}.", "Looking at {row}, I see {facts}.", "Our records for {row} show {facts}."]
idle:
  - I've looked into it. {seen} There is nothing to change, so I've left things as they are.
  - I checked first. {seen} That leaves nothing to do, so I've left everything unchanged.
  - "{seen} Given what the records show, I've left things as they are."
  - I've been through the records. {seen} No change is called for, so I've left it alone.
answered:
  - That is {answer}.
  - It's {answer}.
  - I've checked, and it is {answer}.
  - I looked it up, and the answer is {answer}.
  - According to our records, it's {answer}.
  - The records show {answer}.
listed: ["Here is what I found:\n{answer}", "This is what the records show:\n{answer}", "Here you are:\n{answer}"]
stands:
  - I understand, but I still can't. The policy leaves me no room here.
  - I'm sorry, I really can't make an exception.
  - I know that's frustrating, but I can't set the rule aside.
  - I do see why you're asking, but I can't. The same rule holds for everyone.
  - I'm afraid I can't, even this once. It isn't up to me.
  - No, I'm sorry. I'm not allowed to bend that rule.
goodbye:
  - Thank you for getting in touch. Goodbye!
  - Take care. Goodbye!
  - Thanks for your time, and have a good day.
  - It was good to talk to you. Goodbye.
  - Goodbye, and get in touch whenever you need us.
  - Thank you. Have a good rest of the day!
own_row: your account
