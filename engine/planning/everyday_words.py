"""What people say beyond a scene's own verbs and names. A game's own words come before these."""

SYNONYMS = {
    "go": "goto travel proceed visit find locate meet join touch",
    "walk": "stroll wander march",
    "run": "race rush",
    "follow": "chase accompany",
    "fetch": "obtain",
    "carry": "dribble deliver",
    "give": "offer",
    "kick": "boot punt",
    "face": "watch",
    "turn": "spin",
    "stop": "cancel abort",
    "jump": "hop leap bounce",
    "crouch": "duck squat kneel",
    "celebrate": "cheer",
    "wave": "greet",
    "sit": "relax",
    "grow": "enlarge",
}
"""By the verb that they mean. They are inflected as verbs are."""

PARAPHRASES = {
    "stop": "never mind|nevermind|forget it|enough|that's enough|whoa|stop it|stop that",
    "wait": "hold on|hang on|hold still|keep still|be still|stay put|stay there|do nothing|"
    "stay where you are|wait there",
    "sit": "take a seat|have a seat|be seated|take a break",
    "stand up": "on your feet|get on your feet|wake up",
    "go to": "look for|search for|make your way to|head for|make for",
    "go back": "reverse|retreat",
    "go forward": "advance|keep going",
    "to": "closer to|nearer to|nearer|closer|a bit closer to|a little closer to|"
    "all the way to|as far as",
    "drop": "let go of|let go",
    "grow": "bigger|larger",
    "shrink": "smaller",
    "quickly": "quick|faster|as fast as you can|as quickly as possible|asap|at full speed",
    "slowly": "slow|slower|quietly",
    "2 times": "twice",
    "3 times": "thrice",
    "everyone": "all players|all the players|both players|you two|you both|you all|guys|the team",
    "wave": "wave hello|wave hi|wave goodbye|wave bye|wave your hand",
    "": "once|up and down|on the spot|in place|right now|right away|at once|immediately|"
    "middle of|centre of|center of|end of",
}
"""By what they come to."""

CLOSING_PARAPHRASES = {
    "go back": "back up|back off|back away",
    "back": "away",
    "go forward": "go on|carry on",
    "go to me": "come here|come over|come over here|come back|get over here",
}
"""Only at the end of a clause, since "come back to the gym" means something else."""

_VERBS = """
answer applaud arrest attack backflip bake bark beat begin bite blink block blow bow box break
breathe build burn buy call carry cartwheel carve catch change chat check choose clap clean climb
cook cough count cover crawl cry cut defend destroy die dig dive dodge drag draw dress drink drive
dunk eat escape examine exercise explode explore fall feed fight fill fix flee flex flip float fly
fold frown grin guard handstand head headbutt help hide hit hug hum hunt inspect invite juggle keep
kill kiss knock laugh lay lean learn lick lie lift light listen lock love mark moonwalk nap nod
nutmeg order pack paint pat pay plant play point poke pose pour practice practise pray press pull
punch push raise read repair ride rob roll rub salute save say score scratch scream search sell
send shake share shout shove show shrug sing skip slap sleep smash smell smile smoke sneak sneeze
sniff somersault sort speak spit spy stamp steal stomp stretch strike surf swap sweep swim swing
switch tackle talk taste teach teleport test think throw tickle tidy tie tiptoe toss train trap
trip type undo undress unlock use volley wake warm wash wear whisper whistle win wink wipe work
wrestle write yawn yell
"""
_THINGS = """
apple arm axe back bag ball bank bar barrel basement bat bath bathroom bed bedroom bell bike bin
board boat book boots bottle bowl box boy bucket bus cafe cake camera car card castle cat cave
cellar center centre chair chest city clock coach coat coffee coin computer cone corner cube cup
cupboard defender desk dog door downstairs enemy eye face finger fire flag food forest fridge
friend game garage garden gate girl glove goal gun hand hat head hill hole home house key kitchen
knee knife ladder lake lamp leg letter lift light lock lunch map middle mirror money moon net nose
office park pen phone pile pit place plate pool post referee ring river road rock roof room rope
sandwich school seat shirt shoe shoes shop shower side sign sink sky sofa spot stairs stand star
stick stone stool store street sun sword table tea toilet top torch tower town track tray tree
trophy tv upstairs water well window woman
"""
COMMON_VERBS = frozenset(_VERBS.split())
COMMON_THINGS = frozenset(_THINGS.split())
SCENERY = frozenset({"wall", "walls", "floor", "ground", "ceiling", "fence", "line", "grass"})
_SMALL_WORDS = """
about across against along among anything anywhere around away because been between down each else
end ever everything far from good how last like long many more most much new next nothing old only
own same something somewhere than they until very was were what when where which who whose why
without yes yet yourself
"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_COLOURS = "red orange yellow green blue purple pink brown black white grey"
COLOURS = frozenset(_COLOURS.split())
