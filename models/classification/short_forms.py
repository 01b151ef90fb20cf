"""How tweets shorten common words. Noise writes these forms, and spelling repair reads them back."""

_SHORT_FORMS = """
about=abt,bout and=n,nd anyone=any1 are=r at=@ back=bk be=b because=cuz,bc,coz before=b4
birthday=bday brother=bro could=cud definitely=def everyone=every1 favorite=fave,fav for=4,fr
forever=4ever friend=frnd from=frm girl=gurl going=goin,gng good=gud,gd great=gr8 happy=happi
hate=h8 have=hav,hv just=jus,jst know=kno,knw late=l8 later=l8r like=lyk,lik little=lil
love=luv,lov me=meh message=msg my=ma,mah never=nvr night=nite nothing=nuthin of=o okay=k
people=ppl picture=pic please=pls,plz probably=prolly really=rly,rlly right=rite school=skool
see=c seriously=srsly should=shud someone=some1 something=smth,sumthin sorry=sry,soz
sucks=sux thanks=thx,thanx that=dat,tht the=da,tha them=em,dem they=dey this=dis,ths
though=tho through=thru to=2,ta today=2day tomorrow=tmrw,2moro tonight=2nite,tonite too=2
very=v,vry wait=w8 was=wuz weekend=wknd what=wat,wut when=wen why=y with=w,wit without=w/o
would=wud yes=yea,yep you=u,ya your=ur,yr you're=ur
"""
TWEET_SPELLINGS = {word: forms.split(",") for word, forms in (entry.split("=") for entry in _SHORT_FORMS.split())}
# These have a meaning of their own too, so repair leaves them alone.
_AMBIGUOUS = "bc bk bout def dem dis em fr gd ma mah meh nd rite ta ur wen wit ya yr"
# Cleaning shortens a stretched "sooooo" to "soo".
FULL_FORMS = {"soo": "so"} | {
    form: word
    for word, forms in TWEET_SPELLINGS.items()
    for form in forms
    if len(form) > 1 and form not in _AMBIGUOUS.split()
}
