topic: Whatever is on your mind today
moderator: Moderator
